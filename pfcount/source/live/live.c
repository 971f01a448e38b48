/* Counting through perf_event: the events, their plan and their targets. */
#include "pfcount/source/live/live.h"

#include "base/file.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/perf.h"
#include "pfcount/perf/probe.h"
#include "pfcount/source/live/session.h"
#include "pfcount/source/live/split_runs.h"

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
    if (!(live->plan.run_count > 1 ? split_runs_count(source, command, batch, outcome, error)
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
