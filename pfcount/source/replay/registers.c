#include "pfcount/source/replay/registers.h"

#include <inttypes.h>

#include "base/text.h"
#include "pfcount/measure/step.h"

static bool fits(const struct registers *registers, uint64_t value)
{
    return value >> (registers->bits - 1) <= 1;
}

static bool may_be_reset(const struct registers *registers, const struct log_counter *counter,
                         struct error *error)
{
    error_set(error,
              "the step from %" PRIu64 " (0x%" PRIx64 ") to %" PRIu64 " (0x%" PRIx64
              ") is a reset, or else a wrap of over half the %u-bit range",
              counter->previous, counter->previous, counter->dumped, counter->dumped,
              registers->bits);
    return error_remedy(error, "mark a reset with a row whose kind is write, or give "
                               "--assume-wraps if the counter ran on");
}

static bool take_step(const struct registers *registers, struct log_counter *counter,
                      struct error *error)
{
    struct step step = counter_step(counter->previous, counter->dumped, registers->bits,
                                    registers->rollback_window);
    if (step.kind == STEP_AMBIGUOUS && !registers->assume_wraps)
        return may_be_reset(registers, counter, error);
    counter->stepped = true;
    counter->wraps += step.kind == STEP_WRAP || step.kind == STEP_AMBIGUOUS;
    counter->assumed_wraps += step.kind == STEP_AMBIGUOUS;
    counter->rollbacks += step.kind == STEP_ROLLBACK;
    uint64_t *sum = step.kind == STEP_ROLLBACK ? &counter->cancelled : &counter->gained;
    if (__builtin_add_overflow(*sum, step.events, sum)) {
        error_set(error, "the total does not fit in 64 bits");
        return error_remedy(error, "check the counters' width");
    }
    return true;
}

static bool take_value(const struct registers *registers, struct log_counter *counter,
                       enum dump_kind kind, struct error *error)
{
    if (kind != DUMP_WRITE)
        counter->ends_early = !counter->in_dump;
    if (!counter->in_dump)
        return true;
    if (!fits(registers, counter->dumped)) {
        error_set(error, "0x%" PRIx64 " does not fit in a counter of %u bits", counter->dumped,
                  registers->bits);
        return error_remedy(error, "check --pmu, or give --counter-width");
    }
    if (!counter->started)
        counter->starts_late = registers->dumps > 0 && kind != DUMP_WRITE;
    else if (kind != DUMP_WRITE && !take_step(registers, counter, error))
        return false;
    counter->started = true;
    counter->previous = counter->dumped;
    return true;
}

/* A guess, on which no total depends: with a short period a counter is always near the mark. */
static void classify_interrupt(struct registers *registers)
{
    uint64_t mark = UINT64_C(1) << (registers->bits - 1);
    bool overflowed = false;
    for (size_t i = 0; i < registers->count; i++) {
        struct log_counter *counter = &registers->counters[i];
        if (counter->in_dump && counter->dumped >= mark && fits(registers, counter->dumped)) {
            counter->overflows++;
            overflowed = true;
        }
    }
    bool rolled_back = false;
    for (size_t i = 0; !overflowed && i < registers->count; i++) {
        struct log_counter *counter = &registers->counters[i];
        if (counter->in_dump && mark - counter->dumped <= registers->rollback_window) {
            counter->rolled_back_overflows++;
            rolled_back = true;
        }
    }
    registers->overflows += overflowed;
    registers->rolled_back_overflows += rolled_back;
    registers->spurious_interrupts += !overflowed && !rolled_back;
}

bool registers_take_dump(struct registers *registers, enum dump_kind kind, size_t *culprit,
                         struct error *error)
{
    bool has_value = false;
    for (size_t i = 0; i < registers->count; i++)
        has_value |= registers->counters[i].in_dump;
    if (!has_value)
        return true;
    for (*culprit = 0; *culprit < registers->count; ++*culprit) {
        struct log_counter *counter = &registers->counters[*culprit];
        if (counter->wanted && !take_value(registers, counter, kind, error))
            return false;
    }
    if (kind == DUMP_INTERRUPT)
        classify_interrupt(registers);
    registers->dumps++;
    return true;
}

uint64_t counter_total(const struct log_counter *counter)
{
    return counter->gained > counter->cancelled ? counter->gained - counter->cancelled : 0;
}

/* For "%" PRIu64 " thing%s". */
#define HOW_MANY(count) (count), text_plural(count)

static void explain_counter(const struct log_counter *counter, struct notes *notes)
{
    const char *name = counter->name;
    if (counter->wraps > 0 || counter->rollbacks > 0)
        notes_add(notes, "%s: corrected %" PRIu64 " wrap%s and %" PRIu64 " rollback%s", name,
                  HOW_MANY(counter->wraps), HOW_MANY(counter->rollbacks));
    if (counter->assumed_wraps > 0)
        notes_add(notes, "%s: assumed %" PRIu64 " wrap%s where there may have been a reset", name,
                  HOW_MANY(counter->assumed_wraps));
    if (counter->cancelled > counter->gained)
        notes_add(notes, "%s: rollbacks cancelled %" PRIu64 " event%s from before the log began",
                  name, HOW_MANY(counter->cancelled - counter->gained));
    if (counter->overflows > 0 || counter->rolled_back_overflows > 0)
        notes_add(notes, "%s: %" PRIu64 " true overflow%s and %" PRIu64 " rolled-back overflow%s",
                  name, HOW_MANY(counter->overflows), HOW_MANY(counter->rolled_back_overflows));
    if (counter->stepped && (counter->starts_late || counter->ends_early))
        notes_add(notes, "%s: not read in the %s row, so its total covers less than the log does",
                  name, counter->starts_late ? "first" : "last");
}

void registers_explain(const struct registers *registers, struct notes *notes)
{
    uint64_t interrupts =
        registers->overflows + registers->rolled_back_overflows + registers->spurious_interrupts;
    if (interrupts > 0)
        notes_add(notes,
                  "%" PRIu64 " interrupt%s: %" PRIu64 " true overflow%s, %" PRIu64
                  " rolled back, %" PRIu64 " spurious",
                  HOW_MANY(interrupts), HOW_MANY(registers->overflows),
                  registers->rolled_back_overflows, registers->spurious_interrupts);
    for (size_t i = 0; i < registers->count; i++)
        explain_counter(&registers->counters[i], notes);
}
