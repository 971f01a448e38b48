/* Live counting that traces the command: for symbols and triggers, and for --per-task. */
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "pfcount/source/follow/follower.h"
#include "pfcount/source/live/blind.h"

#define TICK (100 * NS_PER_MS)

struct state {
    struct roster roster;
    struct landmarks landmarks;
    struct guard guard;
};

struct run {
    struct source *source;
    struct arena arena;
    struct ledger ledger;
    struct region_rules rules;
    struct tracer tracer;
    const char *program;
    /* Unless each task has its own, the events that need no symbol count as in a plain run. */
    struct meter plain;
    uint64_t last_interval, next_interval;
};

static const char *unsupported_option(const struct request *request)
{
    if (request->system_wide)
        return "--system-wide";
    if (request->pid_count > 0)
        return "--attach-task";
    if (request->start_delay)
        return "--trigger-start-delay";
    return request->switch_timeout || request->split != SPLIT_TIME ? "--split or --switch-timeout"
                                                                   : NULL;
}

static bool check_request(const struct request *request, struct error *error)
{
    const char *option = unsupported_option(request);
    if (!option)
        return true;
    if (request->per_task)
        return error_set(error, "--per-task must trace the command here, which rules out %s",
                         option);
    error_set(error, "mem:SYMBOL cannot be used with %s", option);
    return error_remedy(error, "give the address instead, in a program that is not a PIE");
}

static bool check_machine(const struct landmarks *landmarks, struct error *error)
{
    if (machine_sampled_registers() != 0 || !landmarks_any(landmarks))
        return true;
    error_set(error, "--function, code triggers and mem:SYMBOL work only on x86-64 and arm64");
    return error_remedy(error, "--function also works with --simulate");
}

static bool check_event(const struct event *event, const struct roster_entry *entry, bool triggered,
                        struct error *error)
{
    if (entry->method == METHOD_COUNTER && event->kind == EVENT_UNCORE) {
        error_set(error, "%s counts for a whole socket, so it cannot follow a task", event->name);
        return error_remedy(error, "count it in a run of its own");
    }
    if (entry->method != METHOD_USAGE || !triggered)
        return true;
    error_set(error, "%s covers the whole command, and cannot be confined to part of it",
              event->name);
    return error_remedy(error, "count task-clock or page-faults instead");
}

/* Tries on pfcount itself what each task will need, debug registers above all. */
static bool try_together(const struct source *source, struct error *error)
{
    const struct state *state = source->state;
    struct trap traps[MAX_RETURN_SPOTS] = {0};
    struct spot spots[MAX_RETURN_SPOTS];
    /* Nothing is mapped this low, so these traps never fire. */
    size_t count = machine_return_spots(&(struct frame){.sp = 64, .return_address = 64}, spots);
    if (!source->request->trigger.function)
        count = request_has_trigger(source->request);
    bool fits = true;
    for (size_t i = 0; i < count && fits; i++)
        fits = trap_arm(&traps[i], getpid(), spots[i], error);
    struct meter meter = {0};
    struct meter_setup setup = {.roster = &state->roster, .scope = METER_ALL};
    fits = fits && meter_open(&meter, &setup, getpid(), error);
    meter_close(&meter);
    for (size_t i = 0; i < count; i++)
        trap_close(&traps[i]);
    return fits;
}

static bool check_roster(const struct source *source, struct error *error)
{
    const struct roster *roster = &((struct state *)source->state)->roster;
    for (size_t i = 0; i < roster->events.count; i++)
        if (!check_event(&roster->events.items[i], &roster->entries[i],
                         request_has_trigger(source->request), error))
            return false;
    return try_together(source, error);
}

static bool function_open(struct source *source, struct error *error)
{
    const struct request *request = source->request;
    struct state *state = source->state = ARENA_NEW(source->arena, struct state, 1);
    if (!check_request(request, error))
        return false;
    launcher_raise_file_limit(source->launcher);
    if (!roster_make(source, &state->roster, error))
        return false;
    state->landmarks =
        landmarks_make(source->arena, &request->trigger, &state->roster.events, source->notes);
    if (!check_machine(&state->landmarks, error) || !check_roster(source, error))
        return false;
    for (size_t i = 0; i < request->command_count; i++)
        if (!landmarks_check(&state->landmarks, &request->commands[i], error))
            return false;
    if (state->landmarks.items[LANDMARK_START].query.typed)
        ARENA_PUSH(source->arena, source->quantities.items, source->quantities.count)->name =
            "calls";
    return !landmarks_any(&state->landmarks) || guard_start(&state->guard, error);
}

static void settle(struct run *run)
{
    tracer_settle(&run->tracer);
    ledger_read(&run->ledger, &run->plain, &run->ledger.total);
}

static void report_interval(struct run *run, uint64_t elapsed)
{
    const struct source_listener *listener = &run->source->listener;
    struct arena scratch = {0};
    struct batch batch = {.arena = &scratch};
    ledger_report_interval(&run->ledger, &batch);
    roster_read_duration(run->ledger.roster, elapsed - MIN(elapsed, run->last_interval), &batch);
    run->last_interval = elapsed;
    if (listener->interval)
        listener->interval(listener->context, &batch, (double)elapsed / NS_PER_SECOND);
    arena_release(&scratch);
}

static uint64_t wake(void *context, uint64_t elapsed)
{
    struct run *run = context;
    uint64_t period = run->source->request->print_interval;
    tracer_tick(&run->tracer);
    if (elapsed >= run->next_interval) {
        settle(run);
        report_interval(run, elapsed);
        run->next_interval = (elapsed / period + 1) * period;
    }
    return MIN(run->next_interval, elapsed + TICK);
}

static bool task_changed(void *context, pid_t task, int status)
{
    return tracer_handle(&((struct run *)context)->tracer, task, status);
}

static void prepare_run(struct run *run, struct source *source)
{
    struct state *state = source->state;
    const struct request *request = source->request;
    *run = (struct run){
        .source = source,
        .ledger = {&run->arena, &state->roster, &state->landmarks, source->notes,
                   .triggered = request_has_trigger(request), .per_task = request->per_task},
        .rules = {request, &state->landmarks, &run->ledger},
        .tracer = {.rules = &run->rules, .guard = &state->guard},
        .next_interval = request->print_interval ? request->print_interval : WAKE_NEVER,
    };
    ledger_open(&run->ledger);
    landmarks_begin_run(&state->landmarks);
}

static bool trace_command(struct run *run, const struct command *command, struct outcome *outcome,
                          struct error *error)
{
    struct child child;
    if (!child_start(run->source->launcher, command->argv, &child, error))
        return false;
    run->program = child.program;
    struct meter_setup setup = {.roster = run->ledger.roster,
                                .scope = METER_PLAIN,
                                .inherit = !run->source->request->no_inherit};
    if ((!ledger_meters_tasks(&run->ledger) &&
         !meter_open(&run->plain, &setup, child.pid, error)) ||
        !tracer_seize(&run->tracer, child.pid, error)) {
        child_cancel(&child);
        return false;
    }
    struct wait_hooks hooks = {.context = run, .wake = wake, .task_changed = task_changed};
    bool ran = child_wait(&child, &hooks, outcome, error);
    tracer_release(&run->tracer);
    settle(run);
    return ran;
}

static void note_unreached(const struct source *source, const struct landmark *landmark)
{
    if (source->request->trigger.function)
        notes_add(source->notes, "'%s' was never called; a call that was inlined cannot be seen",
                  landmark->query.typed);
    else
        notes_add(source->notes, "the trigger at '%s' never fired", landmark->query.typed);
}

/* A command that failed has its own status to give, and may not have got as far as the symbol. */
static bool check_landmarks(struct run *run, const struct outcome *outcome, struct error *error)
{
    const struct landmarks *landmarks = run->rules.landmarks;
    for (size_t i = 0; i < landmarks->count && !run->ledger.total.failed; i++) {
        const struct landmark *landmark = &landmarks->items[i];
        if (landmark->found && !landmark->reached && !landmark->event)
            note_unreached(run->source, landmark);
        if (landmark->found && landmark->problem) {
            run->ledger.total.flaw = "a file was passed over";
            notes_add(run->source->notes, "a file was passed over: %s", landmark->problem);
        }
        if (landmark->found || !landmark->query.typed)
            continue;
        landmark_explain_miss(landmark, error);
        if (!landmark->event && outcome->exit_status == 0)
            return false;
        notes_add(run->source->notes, "%s", error_text(&run->arena, error));
    }
    return true;
}

static void report_run(struct run *run, const struct outcome *outcome, struct batch *batch)
{
    const struct request *request = run->source->request;
    if (outcome->survivors > 0 && !request->no_inherit)
        run->ledger.total.flaw = SURVIVOR_REASON;
    if (request->print_interval)
        report_interval(run, outcome->real_time);
    ledger_report_run(&run->ledger, batch);
    gap_in_breakpoints(run->source, run->ledger.roster, run->program, batch, 0);
    roster_read_usage(run->ledger.roster, outcome, batch);
}

static bool function_run(struct source *source, const struct command *command, struct batch *batch,
                         struct outcome *outcome, struct error *error)
{
    struct run run;
    prepare_run(&run, source);
    bool counted =
        trace_command(&run, command, outcome, error) && check_landmarks(&run, outcome, error);
    if (counted)
        report_run(&run, outcome, batch);
    meter_close(&run.plain);
    arena_release(&run.arena);
    return counted;
}

static void function_close(struct source *source)
{
    struct state *state = source->state;
    if (!state)
        return;
    guard_stop(&state->guard);
    roster_close(&state->roster);
}

const struct source_ops function_source = {
    .name = "live",
    .open = function_open,
    .run = function_run,
    .close = function_close,
};
