#include "pfcount/source/live/split_runs.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/source/live/session.h"

/* The least and the most of something that is measured in every run. */
struct range {
    uint64_t least, most;
};

static void widen(struct range *range, uint64_t value)
{
    range->least = MIN(range->least, value);
    range->most = MAX(range->most, value);
}

static bool differs(struct range range, double fraction, uint64_t slack)
{
    return (double)(range.most - range.least) > fraction * (double)range.most + (double)slack;
}

/* Where the runs count other functions, only the whole command's page faults compare. */
static const struct event *witness_of(const struct live *live)
{
    return live->function_sets > 1 ? NULL : live->plan.witness;
}

static void note_likeness(const struct source *source, struct range witnessed, struct range time)
{
    const struct event *witness = witness_of(live_state(source));
    bool is_repeatable = witness && (witness->kind == EVENT_BREAKPOINT ||
                                     text_equal(witness->canonical, "instructions"));
    /* Address randomisation alone moves page faults by a few, and load moves CPU time by much. */
    bool work_differs = differs(witnessed, is_repeatable ? 0.01 : 0.1, witness ? 0 : 20);
    const char *name = witness ? witness->name : "page-faults";
    if (work_differs || source->job->schedule.repeat == 1)
        notes_add(source->notes,
                  "%s: %s, counted in each of the %zu runs, ranged from %" PRIu64 " to %" PRIu64
                  "%s",
                  work_differs ? "warning: the runs differ" : "the runs were alike", name,
                  live_run_count(live_state(source)), witnessed.least, witnessed.most,
                  work_differs ? "; do not combine counts from different sets" : "");
    if (!work_differs && differs(time, 0.75, 100 * NS_PER_MS) && !is_repeatable)
        notes_add(source->notes,
                  "warning: the runs differ in CPU time, from %" PRIu64 " to %" PRIu64 " ms",
                  time.least / NS_PER_MS, time.most / NS_PER_MS);
}

static uint64_t witnessed_in(const struct live *live, const struct batch *batch, size_t first,
                             const struct outcome *outcome)
{
    if (!witness_of(live))
        return outcome->minor_faults + outcome->major_faults;
    uint64_t sum = 0;
    for (size_t i = first; i < batch->count; i++)
        if (&live->roster.events.items[batch->readings[i].measure] == live->plan.witness)
            sum += batch->readings[i].count.raw;
    return sum;
}

/* An event that every run counts is reported from the first. */
static void drop_repeated(struct batch *batch, size_t first, bool *is_read)
{
    size_t kept = first;
    for (size_t i = first; i < batch->count; i++)
        if (!is_read[batch->readings[i].measure])
            batch->readings[kept++] = batch->readings[i];
    batch->count = kept;
    for (size_t i = first; i < kept; i++)
        is_read[batch->readings[i].measure] = true;
}

static void add_unread(const struct roster *roster, const bool *is_read, struct batch *batch)
{
    for (size_t i = 0; i < roster->events.count; i++) {
        if (!is_read[i] && roster->entries[i].method == METHOD_COUNTER) {
            struct reading *reading = batch_add(batch, i);
            reading->quality = QUALITY_NOT_COUNTED;
            reading->reason = "an earlier run failed";
        }
    }
}

bool split_runs_count(struct source *source, const struct command *command, struct batch *batch,
                      struct outcome *first_outcome, struct error *error)
{
    const struct live *live = source->state;
    bool *is_read = ARENA_NEW(batch->arena, bool, source->measures.count);
    struct range witnessed = {UINT64_MAX, 0};
    struct range time = {UINT64_MAX, 0};
    struct outcome outcome = {0};
    for (size_t run = 0; run < live_run_count(live) && !job_stops_at(source->job, &outcome);
         run++) {
        size_t first = batch->count;
        if (run % live->plan.run_count == 0)
            memset(is_read, 0, source->measures.count * sizeof *is_read);
        bool ran =
            (run == 0 || launcher_hook(source->launcher, HOOK_PREPARE, command, &outcome, error)) &&
            (outcome.interrupted_by || session_run(source, command, run, batch, &outcome, error));
        if (run == 0 || !ran)
            *first_outcome = outcome;
        if (!ran)
            return false;
        if (first_outcome->exit_status == 0) {
            first_outcome->exit_status = outcome.exit_status;
            first_outcome->killed_by = outcome.killed_by;
        }
        first_outcome->timed_out |= outcome.timed_out;
        widen(&witnessed, witnessed_in(live, batch, first, &outcome));
        widen(&time, outcome.user_time + outcome.system_time);
        drop_repeated(batch, first, is_read);
    }
    first_outcome->interrupted_by = outcome.interrupted_by;
    if (job_stops_at(source->job, &outcome))
        add_unread(&live->roster, is_read, batch);
    else
        note_likeness(source, witnessed, time);
    return true;
}
