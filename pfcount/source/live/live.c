/* Counting through perf_event: the plan, and the runs that it needs. */
#include "pfcount/source/live/live.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "pfcount/source/live/diagnosis.h"
#include "pfcount/source/live/perf.h"
#include "pfcount/source/live/probe.h"
#include "pfcount/source/live/session.h"

const struct live *live_state(const struct source *source)
{
    return source->state;
}

static bool make_plan(struct source *source, struct live *live, struct error *error)
{
    const struct request *request = source->request;
    struct event_refs events = {0};
    bool on_paper = request->mode == MODE_PLAN && request->pmu;
    for (size_t i = 0; i < live->roster.events.count; i++) {
        if (live->roster.entries[i].method == METHOD_COUNTER) {
            event_refs_add(source->arena, &events, &live->roster.events.items[i]);
            on_paper |= live->roster.events.items[i].foreign_model != NULL;
        }
    }
    struct planner planner = {source->arena,
                              request,
                              &source->selection->metrics,
                              source->notes,
                              on_paper ? NULL : probe_together,
                              source};
    return plan_make(&planner, events, &live->plan, error);
}

static bool check_per_task(const struct source *source, const struct plan *plan,
                           struct error *error)
{
    const struct request *request = source->request;
    if (request->per_task && request->pid_count > 0 && !request->no_inherit)
        notes_add(source->notes, "a task born after the attach is in the row of its creator");
    if (!request->per_task || request->pid_count > 0)
        return true;
    if (request->start_delay)
        return error_set(error, "--per-task cannot be used with --trigger-start-delay: the kernel "
                                "reports each task's whole life");
    if (plan->turn_count <= 1)
        return true;
    error_set(error, "--per-task cannot follow sets that pfcount switches itself");
    return error_remedy(error, "leave out --switch-timeout, or count fewer breakpoints");
}

/* The first per-task event after a pause costs the kernel up to 20 ms; an open one prevents that.
 */
static void keep_warm(const struct source *source, struct live *live)
{
    if (source->request->repeat == 1 && source->request->command_count < 2 &&
        live->plan.run_count == 1)
        return;
    struct error unused;
    probe_open(NULL, &dummy_event, &live->keep_warm_fd, &unused);
}

static bool live_open(struct source *source, struct error *error)
{
    struct live *live = ARENA_NEW(source->arena, struct live, 1);
    live->keep_warm_fd = -1;
    source->state = live;
    if (!roster_make(source, &live->roster, error) || !make_plan(source, live, error))
        return false;
    if (source->request->mode == MODE_PLAN)
        return true;
    keep_warm(source, live);
    return check_per_task(source, &live->plan, error) &&
           targets_of_cpus(source->arena, source->request, &live->plan, &live->cpus, error);
}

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

static void note_likeness(const struct source *source, struct range witnessed, struct range time)
{
    const struct plan *plan = &live_state(source)->plan;
    const struct event *witness = plan->witness;
    bool is_repeatable = witness && (witness->kind == EVENT_BREAKPOINT ||
                                     metric_input_matches("instructions", witness->name));
    /* Address randomisation alone moves page faults by a few, and load moves CPU time by much. */
    bool work_differs = differs(witnessed, is_repeatable ? 0.01 : 0.1, witness ? 0 : 20);
    const char *name = witness ? witness->name : "page-faults";
    if (work_differs || source->request->repeat == 1)
        notes_add(source->notes,
                  "%s: %s, counted in each of the %zu runs, ranged from %" PRIu64 " to %" PRIu64
                  "%s",
                  work_differs ? "warning: the runs differ" : "the runs were alike", name,
                  plan->run_count, witnessed.least, witnessed.most,
                  work_differs ? "; do not combine counts from different sets" : "");
    if (!work_differs && differs(time, 0.75, 100 * NS_PER_MS) && !is_repeatable)
        notes_add(source->notes,
                  "warning: the runs differ in CPU time, from %" PRIu64 " to %" PRIu64 " ms",
                  time.least / NS_PER_MS, time.most / NS_PER_MS);
}

static uint64_t witnessed_in(const struct live *live, const struct batch *batch, size_t first,
                             const struct outcome *outcome)
{
    if (!live->plan.witness)
        return outcome->minor_faults + outcome->major_faults;
    uint64_t sum = 0;
    for (size_t i = first; i < batch->reading_count; i++)
        if (&live->roster.events.items[batch->readings[i].quantity] == live->plan.witness)
            sum += batch->readings[i].count.raw;
    return sum;
}

/* An event that every run counts is reported from the first. */
static void drop_repeated(struct batch *batch, size_t first, bool *is_read)
{
    size_t kept = first;
    for (size_t i = first; i < batch->reading_count; i++)
        if (!is_read[batch->readings[i].quantity])
            batch->readings[kept++] = batch->readings[i];
    batch->reading_count = kept;
    for (size_t i = first; i < kept; i++)
        is_read[batch->readings[i].quantity] = true;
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

static bool ends_the_runs(const struct outcome *outcome)
{
    return outcome->exit_status != 0 || outcome->interrupted_by;
}

static bool run_each_set(struct source *source, const struct command *command, struct batch *batch,
                         struct outcome *first_outcome, struct error *error)
{
    const struct live *live = source->state;
    bool *is_read = ARENA_NEW(batch->arena, bool, live->roster.events.count);
    struct range witnessed = {UINT64_MAX, 0};
    struct range time = {UINT64_MAX, 0};
    struct outcome outcome = {0};
    for (size_t run = 0; run < live->plan.run_count && !ends_the_runs(&outcome); run++) {
        size_t first = batch->reading_count;
        bool ran =
            (run == 0 || launcher_prepare(source->launcher, &outcome, error)) &&
            (outcome.interrupted_by || session_run(source, command, run, batch, &outcome, error));
        if (run == 0 || !ran)
            *first_outcome = outcome;
        if (!ran)
            return false;
        widen(&witnessed, witnessed_in(live, batch, first, &outcome));
        widen(&time, outcome.user_time + outcome.system_time);
        drop_repeated(batch, first, is_read);
    }
    first_outcome->exit_status = outcome.exit_status;
    first_outcome->interrupted_by = outcome.interrupted_by;
    if (ends_the_runs(&outcome))
        add_unread(&live->roster, is_read, batch);
    else
        note_likeness(source, witnessed, time);
    return true;
}

static void note_watchdog(const struct source *source, const struct batch *batch)
{
    const struct roster *roster = &live_state(source)->roster;
    for (size_t i = 0; i < batch->reading_count; i++) {
        const struct reading *reading = &batch->readings[i];
        const struct event *event = &roster->events.items[reading->quantity];
        if (event->kind != EVENT_CORE || reading->count.running >= reading->count.enabled)
            continue;
        struct error why;
        error_set(&why, "hardware events took turns");
        diagnose_watchdog(event, &why);
        if (why.remedy[0])
            notes_add(source->notes, "%s", error_text(batch->arena, &why));
        return;
    }
}

static bool live_run(struct source *source, const struct command *command, struct batch *batch,
                     struct outcome *outcome, struct error *error)
{
    const struct live *live = source->state;
    if (!(live->plan.run_count > 1 ? run_each_set(source, command, batch, outcome, error)
                                   : session_run(source, command, 0, batch, outcome, error)))
        return false;
    note_watchdog(source, batch);
    roster_read_usage(&live->roster, outcome, batch);
    return true;
}

static void live_close(struct source *source)
{
    struct live *live = source->state;
    roster_close(&live->roster);
    file_close(&live->keep_warm_fd);
}

const struct source_ops live_source = {"live", live_open, live_run, live_close};
