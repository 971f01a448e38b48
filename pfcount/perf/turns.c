#include "pfcount/perf/turns.h"

#include <errno.h>

#include "base/file.h"

/* Linux 5.13 brought this flag, and also began to move the inherited copies of a breakpoint. */
static bool moves_inherited_breakpoints(void)
{
    struct perf_event_attr attr = perf_attr(&dummy_event, dummy_event.encodings);
    attr.remove_on_exec = 1;
    int fd = perf_open_raising(&attr, 0, -1, -1);
    bool is_known = fd >= 0 || errno != EINVAL;
    file_close(&fd);
    return is_known;
}

static bool moves_breakpoints(const struct ledger *ledger)
{
    for (const struct meter *meter = ledger->meters; meter; meter = meter->next)
        for (size_t i = 0; i < meter->count; i++)
            if (meter->counters[i].borrows)
                return true;
    return false;
}

bool turns_check(const struct ledger *ledger, struct error *error)
{
    if (!moves_breakpoints(ledger) || moves_inherited_breakpoints())
        return true;
    error_set(error, "the breakpoint slots are used up, and rotating them needs Linux 5.13");
    return error_remedy(error, "use --split runs");
}

static bool end_turn(struct counter *counter, struct error *error)
{
    return counter_control(counter, PERF_EVENT_IOC_DISABLE, NULL, error) &&
           (!counter->shares || counter_update(counter, error));
}

/* What a shared descriptor has counted for others is not this counter's. */
static bool take_slot(const struct meter *meter, struct counter *counter, struct error *error)
{
    struct perf_event_attr attr = counter_attr(meter, counter);
    struct count own = counter->total;
    bool taken = counter_control(counter, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr, error) &&
                 counter_update(counter, error);
    counter->total = own;
    return taken;
}

static bool begin_turn(const struct meter *meter, struct counter *counter, struct error *error)
{
    return (!counter->shares || take_slot(meter, counter, error)) &&
           counter_control(counter, PERF_EVENT_IOC_ENABLE, NULL, error);
}

static bool goes_from_off_to_on(const struct counter *counter, size_t off, size_t on)
{
    return counter->leads && counter_is_rotated(counter) && !group_is_in_set(counter->group, off) &&
           group_is_in_set(counter->group, on);
}

static bool switch_meter(struct meter *meter, size_t old, struct error *error)
{
    size_t turn = meter->ledger->turn;
    struct counter *end = meter->counters + meter->count;
    for (struct counter *counter = meter->counters; counter < end; counter++)
        if (goes_from_off_to_on(counter, turn, old) && !end_turn(counter, error))
            return false;
    for (struct counter *counter = meter->counters; counter < end; counter++)
        if (goes_from_off_to_on(counter, old, turn) && !begin_turn(meter, counter, error))
            return false;
    return true;
}

bool turns_advance(struct ledger *ledger, struct error *error)
{
    size_t old = ledger->turn;
    ledger->turn = (old + 1) % ledger->plan->turn_count;
    for (struct meter *meter = ledger->meters; meter; meter = meter->next)
        if (!switch_meter(meter, old, error))
            return false;
    return true;
}
