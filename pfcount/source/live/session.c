#include "pfcount/source/live/session.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "pfcount/perf/turns.h"
#include "pfcount/source/control/phases.h"
#include "pfcount/source/follow/follower.h"
#include "pfcount/source/live/attach.h"
#include "pfcount/source/live/blind.h"
#include "pfcount/source/live/exec_watch.h"
#include "pfcount/source/live/exits.h"
#include "pfcount/source/live/markers.h"
#include "pfcount/source/live/marks.h"
#include "pfcount/source/live/patrol.h"
#include "pfcount/source/live/usage.h"

/* For what no descriptor tells of: a followed task that is stuck, and the end of one thread. */
#define TICK (100 * NS_PER_MS)

struct session {
    const struct source *source;
    const struct job *job;
    struct live *live;
    struct error *error;
    bool failed;
    struct arena arena;
    struct child child;
    struct ledger ledger;

    /* Whichever of these the job needs. */
    struct meter inherited;
    struct patrol patrol;
    struct attachment attachment;
    struct exits exits;
    struct window_rules rules;
    struct follower follower;
    struct marked_run marked;
    struct phases *phases;
    struct exec_watch exec_watch;
    struct meter usage_clock;
    uint64_t stolen_before;

    /* Nanoseconds since the release, or WAKE_NEVER. */
    uint64_t delay_end, next_turn, next_interval, next_tick;
    uint64_t last_reading;
    struct unreported unreported;
    const char *absence; /* Why nothing was counted, or NULL. */
};

static struct target command_target(const struct session *session, enum plan_part part)
{
    return (struct target){.task = session->child.pid,
                           .cpu = -1,
                           .inherits = !session->job->scope.first_task_only,
                           .starts_at_exec = true,
                           .part = part};
}

static bool open_command(struct session *session)
{
    enum reach reach = session->live->reach;
    if (reach == REACH_EXITS)
        return exits_open(&session->exits, command_target(session, PART_ALL), session->error);
    return (reach != REACH_INHERIT && reach != REACH_SYMBOLS) ||
           meter_open(&session->inherited, &session->ledger, command_target(session, PART_PLAIN),
                      session->ledger.total, session->error);
}

/* Where perf_event is denied, the resource usage goes unchecked. */
static void open_usage_clock(struct session *session)
{
    struct error unused;
    if (usage_is_needed(&session->live->roster) && !session->job->scope.first_task_only &&
        meter_open(&session->usage_clock, &session->ledger, command_target(session, PART_CLOCK),
                   session->ledger.total, &unused))
        session->stolen_before = usage_stolen_time();
}

static void prepare_following(struct session *session)
{
    struct live *live = session->live;
    session->rules = (struct window_rules){session->source, &live->landmarks, &session->ledger,
                                           live->reach == REACH_FOLLOW ? PART_ALL : PART_SYMBOLS,
                                           .has_inherited_counters = session->inherited.count > 0};
    rules_open(&session->rules);
    session->follower = (struct follower){.rules = &session->rules, .guard = &live->guard};
    session->attachment.follower = &session->follower;
}

static bool read_meters(struct session *session)
{
    bool is_read = meters_read(&session->ledger, session->error);
    patrol_check(&session->patrol);
    return is_read;
}

static bool restart(struct session *session)
{
    bool is_read = meters_read(&session->ledger, session->error);
    ledger_restart(&session->ledger);
    return is_read;
}

static bool open_meters(struct session *session)
{
    bool attaches = session->job->scope.target == TARGET_PROCESSES;
    bool follows = live_follows_tasks(session->live);
    if (!open_command(session))
        return false;
    if (follows)
        prepare_following(session);
    if ((attaches && !attach(&session->attachment, session->error)) ||
        !patrol_open(&session->patrol, session->error))
        return false;
    if (attaches)
        blind_in_processes(session->source, &session->live->roster);
    open_usage_clock(session);
    /* Should this fail, the check of CPU time remains. */
    if (session->inherited.count > 0)
        exec_watch_open(&session->exec_watch, session->child.pid);
    bool all_start_at_exec = !attaches && session->live->cpus.count == 0;
    return turns_check(&session->ledger, session->error) &&
           (all_start_at_exec || restart(session)) &&
           (!follows || attaches ||
            follower_seize(&session->follower, session->child.pid, session->error));
}

static bool start_command(struct session *session, const struct command *command)
{
    const struct source *source = session->source;
    char **own = environ;
    if (session->live->reach == REACH_MARKERS) {
        if (!markers_open(&session->marked, source, &session->ledger, session->error))
            return false;
        environ = book_environment(&session->marked.book, &session->arena, own);
    }
    bool is_started = child_start_case(source->launcher, command, live_follows_tasks(session->live),
                                       &session->child, session->error);
    environ = own;
    return is_started;
}

/* What has been counted since the last call, once the meters are read. */
static void read_gains(struct session *session, uint64_t now, struct batch *batch)
{
    const struct roster *roster = &session->live->roster;
    struct outcome lapse = {.real_time = now - MIN(now, session->last_reading)};
    marks_read_interval(session->source, &session->ledger, &session->unreported, batch);
    if (session->phases)
        usage_read(roster, &lapse, (struct usage_check){0}, batch);
    else
        usage_read_duration(roster, lapse.real_time, batch);
    session->last_reading = now;
}

static void read_phases(void *context, struct phases *phases)
{
    struct session *session = context;
    struct arena scratch = {0};
    struct batch gains = {.arena = &scratch};
    session->failed = session->failed || !read_meters(session);
    read_gains(session, clock_now() - session->child.started, &gains);
    phases_add(phases, &gains);
    arena_release(&scratch);
}

static bool begin(struct session *session, const struct command *command, size_t run)
{
    const struct source *source = session->source;
    session->job = source->job;
    session->live = live_state(source);
    session->child = (struct child){.launcher = source->launcher, .gate = -1};
    session->ledger.arena = &session->arena;
    session->ledger.notes = source->notes;
    session->ledger.events = &session->live->roster.events;
    session->ledger.plan = &session->live->plan;
    session->ledger.run = run % session->live->plan.run_count;
    session->attachment =
        (struct attachment){source, &session->ledger, .landmarks = &session->live->landmarks};
    session->patrol = (struct patrol){source, .ledger = &session->ledger};
    session->exits = (struct exits){.source = source, .ledger = &session->ledger};
    ledger_open(&session->ledger);
    landmarks_begin_run(&session->live->landmarks, run / session->live->plan.run_count,
                        &session->live->plan, session->ledger.run);
    if (source->control)
        session->phases = phases_new(&session->arena, source, read_phases, session);
    if (command && !start_command(session, command))
        return false;
    if (open_meters(session))
        return true;
    child_cancel(&session->child);
    return false;
}

static void end(struct session *session)
{
    if (session->follower.task_count > 0)
        follower_release(&session->follower);
    book_close(&session->marked.book);
    exits_close(&session->exits);
    exec_watch_close(&session->exec_watch);
    patrol_close(&session->patrol);
    attachment_close(&session->attachment);
    while (session->ledger.meters)
        meter_close(session->ledger.meters);
    arena_release(&session->arena);
}

static void report_interval(struct session *session, uint64_t now)
{
    struct arena scratch = {0};
    struct batch batch = {.arena = &scratch};
    if (session->phases) {
        read_phases(session, session->phases);
        phases_read_interval(session->phases, &batch);
    } else {
        read_gains(session, now, &batch);
    }
    const struct source_listener *listener = &session->source->listener;
    if (listener->interval)
        listener->interval(listener->context, &batch, (double)now / (double)NS_PER_SECOND);
    arena_release(&scratch);
}

/* Intervals keep to a grid, so that they do not drift; one that is missed joins the next. */
static uint64_t interval_after(const struct job *job, uint64_t now)
{
    if (!job->interval)
        return WAKE_NEVER;
    return now + job->interval - (now - job->scope.start_delay) % job->interval;
}

/* An interval that ends at the timeout would leave only a sliver for the last. */
static bool ends_at(const struct session *session, uint64_t now)
{
    const struct scope *scope = &session->job->scope;
    return session->child.pid == 0 && scope->timeout && now >= scope->start_delay + scope->timeout;
}

static bool take_turn(struct session *session)
{
    /* The exec would switch the first turn's counters on again. */
    bool awaits_exec = live_follows_tasks(session->live) && !session->follower.command_started;
    bool is_taken = awaits_exec || turns_advance(&session->ledger, session->error);
    session->next_turn = clock_now() - session->child.started + session->live->plan.turn_length;
    return is_taken;
}

static bool keep_appointments(struct session *session, uint64_t now)
{
    if (now >= session->next_tick) {
        if (live_follows_tasks(session->live))
            follower_tick(&session->follower);
        session->next_tick = now + TICK;
    }
    if (now >= session->delay_end) {
        if (!restart(session))
            return false;
        session->delay_end = WAKE_NEVER;
        session->last_reading = now;
    }
    if (now >= session->next_interval && !ends_at(session, now)) {
        if (!read_meters(session))
            return false;
        report_interval(session, now);
        session->next_interval = interval_after(session->job, now);
    }
    return now < session->next_turn || take_turn(session);
}

static uint64_t wake(void *context, uint64_t now)
{
    struct session *session = context;
    if (session->exits.ring_count > 0)
        exits_drain(&session->exits);
    if (session->phases)
        phases_serve(session->phases, false);
    session->failed = session->failed || !keep_appointments(session, now);
    if (session->failed)
        return WAIT_DONE;
    if (session->child.pid == 0 &&
        (session->source->listener.is_gone ||
         (session->attachment.count > 0 && attachment_has_ended(&session->attachment))))
        return WAIT_DONE;
    return MIN(MIN(session->delay_end, session->next_tick),
               MIN(session->next_interval, session->next_turn));
}

static bool task_changed(void *context, pid_t task, int status)
{
    return follower_handle(&((struct session *)context)->follower, task, status);
}

static bool wait_for_end(struct session *session, struct outcome *outcome)
{
    const struct plan *plan = &session->live->plan;
    uint64_t delay = session->job->scope.start_delay;
    bool follows = live_follows_tasks(session->live);
    session->delay_end = delay ? delay : WAKE_NEVER;
    session->next_interval = interval_after(session->job, delay);
    session->next_turn = plan->turn_count > 1 ? plan->turn_length : WAKE_NEVER;
    session->next_tick = follows || session->job->names_threads ? TICK : WAKE_NEVER;
    struct wait_hooks hooks = {
        .context = session,
        .after_exec = plan->turn_count > 1 && !follows,
        .fds = session->child.pid ? session->exits.fds : session->attachment.exits,
        .fd_count = session->child.pid ? session->exits.ring_count : session->attachment.count,
        .channel = session->phases ? &session->source->control->commands : NULL,
        .wake = wake,
        .task_changed = follows ? task_changed : NULL,
        .followed = &session->follower.task_count,
    };
    bool ran = child_wait(&session->child, &hooks, outcome, session->error) && !session->failed;
    if (follows)
        follower_release(&session->follower);
    if (ran && session->phases)
        phases_serve(session->phases, true);
    return ran && !session->failed;
}

static void find_unseen_work(struct session *session, const struct outcome *outcome)
{
    struct account *total = session->ledger.total;
    uint64_t followed_time = meter_time(&session->inherited);
    for (size_t i = 0; i < session->exits.meter_count; i++)
        followed_time += meter_time(&session->exits.meters[i]);
    const char *flaw = NULL;
    if (session->inherited.count > 0 || session->exits.meter_count > 0)
        flaw = blind_after_exec(session->source, session->child.program, outcome, followed_time);
    flaw = flaw ? flaw : exec_watch_finding(&session->exec_watch, session->source->notes);
    if (!flaw && outcome->survivors > 0 && !session->job->scope.first_task_only)
        flaw = SURVIVOR_REASON;
    total->flaw = flaw ? flaw : total->flaw;
}

static bool settle(struct session *session, const struct outcome *outcome)
{
    struct live *live = session->live;
    bool has_programs = programs_end_run(session->source->programs, session->source->notes);
    if (!has_programs)
        session->absence = NO_PROGRAM_REASON;
    if (live->reach == REACH_MARKERS && !markers_settle(&session->marked, session->source))
        session->absence = NO_REGION_REASON;
    if (session->delay_end != WAKE_NEVER)
        session->absence = "it ended before the start delay";
    attachment_check(&session->attachment);
    patrol_finish(&session->patrol);
    if ((session->exits.meter_count > 0 &&
         !exits_settle(&session->exits, basename(session->child.name), session->error)) ||
        !read_meters(session))
        return false;
    if (session->job->scope.target == TARGET_COMMAND)
        find_unseen_work(session, outcome);
    return !has_programs ||
           (live_follows_tasks(live) ? rules_settle(&session->rules, outcome, session->error)
                                     : landmarks_settle(&live->landmarks, outcome, session->error));
}

static void read_whole_run(struct session *session, struct batch *batch, struct outcome *outcome)
{
    struct usage_check check = {.first_task_only = session->job->scope.first_task_only,
                                .followed_time = meter_time(&session->usage_clock)};
    marks_read_run(session->source, &session->ledger, batch);
    if (check.followed_time > 0)
        check.stolen_time = usage_stolen_time() - session->stolen_before;
    outcome->real_time -= MIN(outcome->real_time, session->job->scope.start_delay);
    usage_read(&session->live->roster, outcome, check, batch);
}

static void read_totals(struct session *session, struct batch *batch, struct outcome *outcome)
{
    size_t first = batch->count;
    const char *flaw = session->ledger.total->flaw;
    if (session->phases) {
        read_phases(session, session->phases);
        phases_read_run(session->phases, batch);
    } else {
        read_whole_run(session, batch, outcome);
    }
    if (session->job->scope.target == TARGET_COMMAND)
        blind_in_program(session->source, &session->live->roster, session->child.program,
                         &(struct batch){NULL, batch->readings + first, batch->count - first});
    for (size_t i = first; i < batch->count; i++) {
        /* The phases last heard of a task when it ended. */
        if (flaw && batch->readings[i].point.at[AXIS_TASK])
            reading_weaken(&batch->readings[i], QUALITY_PARTIAL, flaw);
        if (session->absence)
            reading_weaken(&batch->readings[i], QUALITY_NOT_COUNTED, session->absence);
    }
}

bool session_run(const struct source *source, const struct command *command, size_t run,
                 struct batch *batch, struct outcome *outcome, struct error *error)
{
    struct session session = {.source = source, .error = error};
    bool counted = begin(&session, command, run) && wait_for_end(&session, outcome) &&
                   settle(&session, outcome);
    if (counted && source->job->interval && session.delay_end == WAKE_NEVER)
        report_interval(&session, clock_now() - session.child.started);
    if (counted)
        read_totals(&session, batch, outcome);
    end(&session);
    return counted;
}

bool session_rehearse(const struct source *source, size_t run, struct error *error)
{
    static const char *const argv[] = {"true", NULL};
    static const struct command any_command = {.argv = argv};
    const struct job *job = source->job;
    const struct command *command = job->scope.target == TARGET_COMMAND ? &any_command : NULL;
    struct session session = {.source = source, .error = error};
    bool begun = begin(&session, job->cases.count > 0 ? job->cases.items : command, run);
    if (begun)
        child_cancel(&session.child);
    end(&session);
    return begun;
}
