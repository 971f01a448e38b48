/* Counting through perf_event: the events, their plan and their targets. */
#include "pfcount/source/live/live.h"

#include "base/file.h"
#include "base/file_limit.h"
#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/probe.h"
#include "pfcount/perf/trial.h"
#include "pfcount/plan/fit.h"
#include "pfcount/source/follow/trap.h"
#include "pfcount/source/live/exits.h"
#include "pfcount/source/live/markers.h"
#include "pfcount/source/live/session.h"
#include "pfcount/source/live/split_runs.h"
#include "pfcount/source/live/stand_ins.h"

struct live *live_state(const struct source *source)
{
    return source->state;
}

bool live_follows_tasks(const struct live *live)
{
    return live->reach == REACH_SYMBOLS || live->reach == REACH_FOLLOW;
}

size_t live_run_count(const struct live *live)
{
    return live->function_sets * live->plan.run_count;
}

static bool find_landmarks(struct source *source, struct live *live, struct error *error)
{
    const struct job *job = source->job;
    live->landmarks =
        landmarks_make(source->arena, &job->scope.triggers, &live->roster.events, source->notes);
    if (!landmarks_any(&live->landmarks))
        return true;
    if (machine_sampled_registers() == 0) {
        error_set(error, "--function, the triggers and mem:SYMBOL work only on x86-64 and arm64");
        return error_remedy(error, "count the whole command, or give mem: an address");
    }
    for (size_t i = 0; i < live->landmarks.count; i++) {
        if (!live->landmarks.items[i].is_pattern)
            continue;
        error_set(error, "'%s' is a pattern, and each function takes a debug register",
                  live->landmarks.items[i].query.typed);
        return error_remedy(error, "give --function for each name, or use --simulate");
    }
    for (size_t i = 0; job->scope.target == TARGET_COMMAND && i < job->cases.count; i++)
        if (!landmarks_check(&live->landmarks, &job->cases.items[i], error))
            return false;
    return true;
}

/* Has an item for each input, which is NULL where that is no event of the roster. */
static struct metric_inputs counted_inputs(struct source *source, const struct roster *roster,
                                           const struct metric *metric)
{
    struct metric_inputs inputs = {.name = metric->name};
    struct measure bound = {0};
    measure_bind(source->arena, &source->measures, &bound, metric);
    for (size_t i = 0; i < metric->inputs.count; i++)
        event_refs_add(
            source->arena, &inputs.events,
            bound.inputs[i] < roster->events.count ? &roster->events.items[bound.inputs[i]] : NULL);
    return inputs;
}

static struct planner planner_of(const struct source *source, struct live *live)
{
    return (struct planner){
        .arena = source->arena,
        .split = source->job->split,
        .is_shown = source->job->shows_plan,
        .notes = source->notes,
        .trial = live->roster.foreign_model ? NULL : trial_together,
        .trial_context = &live->counts_cpus,
    };
}

static bool make_plan(struct source *source, struct live *live, struct error *error)
{
    struct roster *roster = &live->roster;
    struct event_refs events = {0};
    roster->events.count = roster->named_count;
    for (size_t i = 0; i < roster->events.count; i++)
        if (roster->entries[i].method == METHOD_COUNTER)
            event_refs_add(source->arena, &events, &roster->events.items[i]);
    live->inputs = ARENA_NEW(source->arena, struct metric_inputs, source->metrics.count);
    for (size_t i = 0; i < source->metrics.count; i++)
        live->inputs[i] = counted_inputs(source, roster, &source->metrics.items[i]);
    struct planner planner = planner_of(source, live);
    planner.extras = roster->has_room ? &roster->events : NULL;
    planner.metrics = live->inputs;
    planner.metric_count = source->metrics.count;
    return plan_make(&planner, events, &live->plan, error);
}

/* Each metric reads the copies that were counted with its other inputs. */
static void use_copies(struct source *source, const struct live *live)
{
    for (size_t i = 0; i < source->metrics.count; i++) {
        struct metric *metric = &source->metrics.items[i];
        for (size_t j = 0; j < metric->inputs.count; j++) {
            const struct event *event = live->inputs[i].events.items[j];
            if (event && event->original)
                metric_relabel(source->arena, metric, metric->inputs.items[j], event->name);
        }
    }
}

/* A depth_judge: whether the inputs can all be counted, and all the time. */
static bool fit_at_once(void *context, struct strings inputs)
{
    struct source *source = context;
    struct live *live = live_state(source);
    struct events events = {0};
    struct error why;
    for (size_t i = 0; i < inputs.count; i++) {
        struct event_spec *spec = ARENA_NEW(source->arena, struct event_spec, 1);
        *spec = (struct event_spec){inputs.items[i], .levels = source->job->scope.levels,
                                    .is_spare = true};
        if (event_resolve(source->arena, spec, source->model, &events, &why) != RESOLVED)
            return false;
    }
    struct planner planner = planner_of(source, live);
    struct event_refs all = {0};
    for (size_t i = 0; i < events.count; i++) {
        planner.trial = events.items[i].foreign_model ? NULL : planner.trial;
        if (planner.trial && event_probe(source->arena, &events.items[i], &why) != QUALITY_EXACT)
            return false;
        event_refs_add(source->arena, &all, &events.items[i]);
    }
    return fits_at_once(&planner, all, &why);
}

/* The kernel is asked what fits while pfcount holds as many debug registers as the traps will. */
static bool plan_beside_traps(struct source *source, struct live *live, struct error *error)
{
    struct stand_ins stand_ins = {0};
    bool planned =
        stand_ins_hold(&stand_ins, source, live, error) && make_plan(source, live, error);
    stand_ins_release(&stand_ins);
    return planned;
}

static bool plan_counters(struct source *source, struct live *live, struct error *error)
{
    const struct scope *scope = &source->job->scope;
    live->function_sets = 1;
    if (!triggers_any(&scope->triggers) && !scope->has_markers) {
        /* Symbols that take turns leave no slot free for the trap that waits for libraries. */
        return make_plan(source, live, error) &&
               (live->plan.turn_count <= 1 || !landmarks_any(&live->landmarks) ||
                plan_beside_traps(source, live, error));
    }
    if (!(scope->has_markers ? make_plan : plan_beside_traps)(source, live, error))
        return false;
    if (live->plan.turn_count <= 1)
        return true;
    error_set(error,
              "the CPU's breakpoint slots are used up, and turns would be longer than calls");
    return error_remedy(error, TRAP_SLOT_REMEDY);
}

/* The kernel's records tell only of a task's whole life, and only once that has ended. */
static enum reach choose_reach(const struct job *job, const struct live *live)
{
    bool has_symbols = landmarks_any(&live->landmarks);
    if (triggers_any(&job->scope.triggers) || scope_picks_programs(&job->scope))
        return REACH_FOLLOW;
    if (job->scope.target != TARGET_COMMAND)
        return REACH_NONE;
    if (job->scope.has_markers)
        return REACH_MARKERS;
    if (!job->by_task)
        return has_symbols ? REACH_SYMBOLS : REACH_INHERIT;
    bool records_will_do = !has_symbols && !job->interval && !job->scope.start_delay &&
                           !job->control && live->plan.turn_count <= 1 && exits_are_reported();
    return records_will_do ? REACH_EXITS : REACH_FOLLOW;
}

/* The first per-task event after a pause costs the kernel up to 20 ms; an open one stops that. */
static void keep_warm(const struct job *job, struct live *live)
{
    if (job->schedule.repeat > 1 || job->cases.count > 1 || live_run_count(live) > 1)
        live->keep_warm_fd = probe_counter(false, &dummy_event, dummy_event.encodings, NULL, -1);
}

static bool find_targets(const struct source *source, struct live *live, struct error *error)
{
    const struct job *job = source->job;
    if ((live->counts_cpus &&
         !cpus_counted(source->arena, &job->scope, &live->counted_cpus, error)) ||
        (job->scope.cgroups && !cgroups_find(source->arena, job->cgroups, &live->cgroups, error)))
        return false;
    if (job->aggregates)
        cgroups_keep_outermost(&live->cgroups);
    live->cpus = targets_of_cpus(source->arena, &live->counted_cpus, &live->plan);
    return true;
}

static bool live_open(struct source *source, struct error *error)
{
    const struct job *job = source->job;
    struct live *live = ARENA_NEW(source->arena, struct live, 1);
    live->keep_warm_fd = -1;
    live->counts_cpus = job->scope.target == TARGET_CPUS;
    source->state = live;
    source_choose_depth(source, fit_at_once, source);
    if (!roster_make(source, &live->roster, error) || !find_landmarks(source, live, error) ||
        !plan_counters(source, live, error))
        return false;
    roster_finish(source, &live->roster);
    use_copies(source, live);
    live->reach = choose_reach(job, live);
    if (live->roster.foreign_model)
        return true;
    if (job->by_task && live->reach == REACH_NONE && !job->scope.first_task_only)
        notes_add(source->notes, "a task born after the attach is in the row of its creator");
    /* Reading /proc needs descriptors too, after the counters have taken theirs. */
    if (live_follows_tasks(live) || live->counts_cpus)
        file_limit_raise();
    keep_warm(job, live);
    return find_targets(source, live, error) &&
           (live->reach != REACH_MARKERS || markers_prepare(source, live, error)) &&
           (!landmarks_any(&live->landmarks) || !live_follows_tasks(live) ||
            guard_start(&live->guard, error));
}

bool live_rehearse(const struct source *source, struct error *error)
{
    const struct live *live = live_state(source);
    if (live->roster.foreign_model)
        notes_add(source->notes, "this plan is for %s, and cannot be run on this CPU",
                  live->roster.foreign_model);
    for (size_t run = 0; !live->roster.foreign_model && run < live_run_count(live); run++)
        if (!session_rehearse(source, run, error))
            return false;
    return true;
}

static void note_watchdog(const struct source *source, const struct batch *batch)
{
    const struct events *events = &live_state(source)->roster.events;
    for (size_t i = 0; i < batch->count; i++) {
        const struct reading *reading = &batch->readings[i];
        if (reading->count.running >= reading->count.enabled ||
            events->items[reading->measure].kind != EVENT_CORE)
            continue;
        struct error why;
        error_set(&why, "hardware events took turns");
        diagnose_watchdog(&events->items[reading->measure], &why);
        if (why.remedy[0])
            notes_add(source->notes, "%s", error_text(batch->arena, &why));
        return;
    }
}

static bool live_run(struct source *source, const struct command *command, struct batch *batch,
                     struct outcome *outcome, struct error *error)
{
    if (!(live_run_count(live_state(source)) > 1
              ? split_runs_count(source, command, batch, outcome, error)
              : session_run(source, command, 0, batch, outcome, error)))
        return false;
    note_watchdog(source, batch);
    return true;
}

static void live_close(struct source *source)
{
    struct live *live = live_state(source);
    guard_stop(&live->guard);
    roster_close(&live->roster);
    file_close(&live->keep_warm_fd);
}

const struct source_ops live_source = {
    .name = "live",
    .abilities = CAN_CHOOSE_EVENTS | CAN_RUN_COMMANDS | CAN_PLAN | CAN_COUNT_CPUS | CAN_ATTACH |
                 CAN_TELL_TASKS_APART | CAN_KEEP_TIME | CAN_START_LATE | CAN_CONFINE |
                 CAN_WATCH_DATA | CAN_LEAVE_OUT_TASKS | CAN_GO_TOP_DOWN | CAN_FILTER | CAN_SUM_CPUS,
    .open = live_open,
    .run = live_run,
    .close = live_close,
};
