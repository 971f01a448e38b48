#include "pfcount/source/live/session.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "pfcount/perf/turns.h"
#include "pfcount/source/live/attach.h"
#include "pfcount/source/live/blind.h"
#include "pfcount/source/live/exits.h"

struct session {
    const struct source *source;
    const struct request *request;
    const struct live *live;
    struct error *error;
    bool failed;
    struct child child;
    bool follows_child;
    struct counters counters;
    struct attachment attachment;
    struct tasks tasks;
    /* Nanoseconds since the release, or WAKE_NEVER. */
    uint64_t delay_end, next_turn, next_tick;
    uint64_t last_tick;
};

static bool open_counters(struct session *session)
{
    const struct request *request = session->request;
    struct counters *counters = &session->counters;
    struct target child = {.task = session->child.pid, .cpu = -1, .starts_at_exec = true};
    if (request->pid_count > 0 && !attach(&session->attachment, counters, session->error))
        return false;
    if (session->follows_child &&
        !(request->per_task ? tasks_open(&session->tasks, counters, child.task, session->error)
                            : counters_open(counters, child, session->error)))
        return false;
    for (size_t i = 0; i < session->live->cpus.count; i++)
        if (!counters_open(counters, session->live->cpus.items[i], session->error))
            return false;
    bool all_start_at_exec = session->follows_child && session->live->cpus.count == 0;
    return turns_check(counters, session->error) &&
           (all_start_at_exec || counters_restart(counters, session->error));
}

static void mark(const struct session *session, struct batch *batch, size_t first_reading,
                 enum quality quality, const char *reason)
{
    for (size_t i = first_reading; i < batch->reading_count; i++) {
        struct reading *reading = &batch->readings[i];
        bool follows_tasks =
            session->live->roster.events.items[reading->quantity].kind != EVENT_UNCORE;
        if (follows_tasks || !quality_has_value(quality))
            reading_weaken(reading, quality, reason);
    }
}

static void mark_missed_threads(const struct session *session, struct batch *batch)
{
    if (session->attachment.missed_threads)
        mark(session, batch, 0, QUALITY_PARTIAL, "threads were born during the attach");
}

static void report_interval(struct session *session, uint64_t now)
{
    struct arena scratch = {0};
    struct batch batch = {.arena = &scratch};
    const struct roster *roster = &session->live->roster;
    readings_add(&session->counters, roster, counts_in_interval(&scratch, &session->counters), 0,
                 &batch);
    mark_missed_threads(session, &batch);
    roster_read_duration(roster, now - session->last_tick, &batch);
    const struct source_listener *listener = &session->source->listener;
    if (listener->interval)
        listener->interval(listener->context, &batch, (double)now / (double)NS_PER_SECOND);
    session->last_tick = now;
    arena_release(&scratch);
}

/* Ticks keep to a grid, so that they do not drift; one that is missed joins the next. */
static uint64_t tick_after(const struct request *request, uint64_t now)
{
    if (!request->print_interval)
        return WAKE_NEVER;
    return now + request->print_interval - (now - request->start_delay) % request->print_interval;
}

/* A tick at the timeout would leave only a sliver for the last interval. */
static bool ends_at(const struct session *session, uint64_t now)
{
    const struct request *request = session->request;
    return session->child.pid == 0 && request->session_timeout &&
           now >= request->start_delay + request->session_timeout;
}

static bool keep_appointments(struct session *session, uint64_t now)
{
    if (now >= session->delay_end) {
        if (!counters_restart(&session->counters, session->error))
            return false;
        session->delay_end = WAKE_NEVER;
        session->last_tick = now;
    }
    if (now >= session->next_tick && !ends_at(session, now)) {
        if (!counters_update(&session->counters, session->error))
            return false;
        report_interval(session, now);
        session->next_tick = tick_after(session->request, now);
    }
    if (now >= session->next_turn) {
        if (!turns_advance(&session->counters, session->error))
            return false;
        session->next_turn = clock_now() - session->child.started + session->live->plan.turn_length;
    }
    return true;
}

static uint64_t wake(void *context, uint64_t now)
{
    struct session *session = context;
    if (session->tasks.ring_count > 0)
        tasks_drain(&session->tasks);
    session->failed = session->failed || !keep_appointments(session, now);
    if (session->failed)
        return WAIT_DONE;
    if (session->child.pid == 0 &&
        (session->source->listener.is_gone ||
         (session->attachment.count > 0 && attachment_has_ended(&session->attachment))))
        return WAIT_DONE;
    return MIN(session->delay_end, MIN(session->next_tick, session->next_turn));
}

static bool wait_for_end(struct session *session, struct outcome *outcome)
{
    const struct request *request = session->request;
    const struct plan *plan = &session->live->plan;
    session->delay_end = request->start_delay ? request->start_delay : WAKE_NEVER;
    session->next_tick = tick_after(request, request->start_delay);
    session->next_turn = plan->turn_count > 1 ? plan->turn_length : WAKE_NEVER;
    struct wait_hooks hooks = {
        .context = session,
        .after_exec = plan->turn_count > 1,
        .fds = session->child.pid ? session->tasks.fds : session->attachment.exits,
        .fd_count = session->child.pid ? session->tasks.ring_count : session->attachment.count,
        .wake = wake,
    };
    return child_wait(&session->child, &hooks, outcome, session->error) && !session->failed;
}

static void mark_gaps(const struct session *session, const struct outcome *outcome,
                      struct batch *batch, size_t first_reading)
{
    const struct counters *counters = &session->counters;
    if (counters->count == 0 || counters->items[0].target != 0)
        return;
    uint64_t followed_time = 0;
    for (size_t i = 0; i < counters->count; i++) {
        const struct counter *counter = &counters->items[i];
        if (counter->target < session->tasks.target_count)
            followed_time += counter->group ? 0 : counter->last_read.running;
        else if (counter->target == 0)
            followed_time = MAX(followed_time, counter->last_read.enabled);
    }
    const char *reason =
        gap_in_counts(session->source, session->child.program, outcome, followed_time);
    if (reason)
        mark(session, batch, first_reading, QUALITY_PARTIAL, reason);
    gap_in_breakpoints(session->source, &session->live->roster, session->child.program, batch,
                       first_reading);
}

static void add_totals(struct session *session, const struct outcome *outcome, struct batch *batch)
{
    const struct roster *roster = &session->live->roster;
    size_t first_reading = batch->reading_count;
    bool by_task = session->tasks.ring_count > 0;
    if (by_task &&
        !tasks_add_readings(&session->tasks, roster, basename(session->child.name), batch))
        mark(session, batch, first_reading, QUALITY_PARTIAL,
             "tasks ended too fast to be told apart, and the first holds their counts");
    readings_add(&session->counters, roster, counts_in_total(batch->arena, &session->counters),
                 session->tasks.target_count, batch);
    mark_missed_threads(session, batch);
    if (session->follows_child)
        mark_gaps(session, outcome, batch, first_reading);
    if (session->delay_end != WAKE_NEVER)
        mark(session, batch, first_reading, QUALITY_NOT_COUNTED, "it ended before the start delay");
}

static bool count(struct session *session, struct batch *batch, struct outcome *outcome)
{
    if (!open_counters(session)) {
        child_cancel(&session->child);
        return false;
    }
    if (!wait_for_end(session, outcome))
        return false;
    /* Before the totals are read, so that the tasks' records never exceed them. */
    if (session->tasks.ring_count > 0)
        tasks_drain(&session->tasks);
    if (!counters_update(&session->counters, session->error))
        return false;
    if (session->request->print_interval && session->delay_end == WAKE_NEVER)
        report_interval(session, clock_now() - session->child.started);
    add_totals(session, outcome, batch);
    outcome->real_time -= MIN(outcome->real_time, session->request->start_delay);
    return true;
}

bool session_run(const struct source *source, const struct command *command, size_t run,
                 struct batch *batch, struct outcome *outcome, struct error *error)
{
    const struct request *request = source->request;
    struct arena arena = {0};
    struct session session = {
        .source = source,
        .request = request,
        .live = live_state(source),
        .error = error,
        .child = {.launcher = source->launcher, .gate = -1},
        .follows_child = command && !request->system_wide && request->pid_count == 0,
        .counters = {.arena = &arena,
                     .source = source,
                     .plan = &live_state(source)->plan,
                     .run = run},
    };
    bool counted =
        (!command || child_start(source->launcher, command->argv, &session.child, error)) &&
        count(&session, batch, outcome);
    tasks_close(&session.tasks);
    attachment_close(&session.attachment);
    counters_close(&session.counters);
    arena_release(&arena);
    return counted;
}
