#include "pfcount/source/live/marks.h"

#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "pfcount/source/live/identity.h"

/* A pair of markers spends under 1% of this at user level. */
#define LONG_PASS (NS_PER_MS / 10)

struct marker {
    const struct job *job;
    const struct live *live;
    const struct measures *measures;
    const struct measure *calls;
    const struct ledger *ledger;
    bool is_interval;
    struct batch *batch;
    uint64_t passes; /* Through all regions. */
};

/* Whether the kernel's work for a trap shows in the event's count. */
static bool sees_traps(const struct event *event)
{
    switch (event->kind) {
    case EVENT_SOFTWARE:
        return event_is_software(event, PERF_COUNT_SW_TASK_CLOCK) ||
               event_is_software(event, PERF_COUNT_SW_CPU_CLOCK) ||
               event_is_software(event, PERF_COUNT_SW_CPU_MIGRATIONS);
    case EVENT_TRACEPOINT:
        return !event_is_system_call(event);
    case EVENT_BREAKPOINT:
        return false;
    default:
        return event->levels & LEVEL_KERNEL;
    }
}

/* The markers take their own share off a steady event, but the kernel's work is not steady. */
static bool sees_markers(const struct marker *marker, const struct event *event,
                         const struct reading *reading)
{
    if (event->kind == EVENT_CORE && reading->count.enabled / LONG_PASS < marker->passes &&
        marker->measures->items[reading->measure]->steadiness == STEADY_NOT)
        return true;
    return sees_traps(event) && !event_is_software(event, PERF_COUNT_SW_CPU_MIGRATIONS);
}

/* A followed task is counted from its first stop to its last, and the kernel works beyond both. */
static bool sees_birth_or_exit(const struct event *event)
{
    return event->kind == EVENT_TRACEPOINT ? !strstr(event->canonical, ":sys_enter")
                                           : sees_traps(event);
}

static void mark_by_landmark(const struct landmarks *landmarks, size_t index,
                             struct reading *reading)
{
    const struct landmark *landmark = &landmarks->items[index];
    if (landmark->doubt)
        reading_weaken(reading, QUALITY_APPROXIMATE, landmark->doubt);
    if (landmark->flaw)
        reading_weaken(reading, QUALITY_PARTIAL, landmark->flaw);
    if (landmark->is_watched && !landmark->found)
        reading_weaken(reading, QUALITY_NOT_COUNTED, "symbol not found");
}

static void mark_followed(const struct marker *marker, const struct account *account,
                          const struct plan_group *group, const struct event *event,
                          struct reading *reading)
{
    bool is_triggered = triggers_any(&marker->job->scope.triggers);
    bool is_per_task = marker->live->reach == REACH_FOLLOW || group->needs_symbols;
    if (event_is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES)) {
        reading->count.raw -= MIN(reading->count.raw, account->stops);
        reading_weaken(reading, QUALITY_APPROXIMATE, "less those that tracing causes");
    } else if (is_triggered && sees_traps(event)) {
        reading_weaken(reading, QUALITY_APPROXIMATE, "includes the traps");
    } else if (!is_triggered && is_per_task && sees_birth_or_exit(event)) {
        reading_weaken(reading, QUALITY_APPROXIMATE, "without the task's start and exit");
    }
    if (account->late)
        reading_weaken(reading, QUALITY_APPROXIMATE, "a trap came late");
}

static void mark_tasks(const struct marker *marker, const struct account *account,
                       struct reading *reading)
{
    const struct account *total = marker->ledger->total;
    if (account->failed || total->failed)
        reading_weaken(reading, reading->count.raw > 0 ? QUALITY_PARTIAL : QUALITY_NOT_COUNTED,
                       "a task could not be followed");
    if (account->flaw || total->flaw)
        reading_weaken(reading, QUALITY_PARTIAL, account->flaw ? account->flaw : total->flaw);
    if (account->doubt)
        reading_weaken(reading, QUALITY_APPROXIMATE, account->doubt);
    mark_by_landmark(&marker->live->landmarks, account->landmark, reading);
    if (marker->live->landmarks.items[LANDMARK_STOP].found)
        mark_by_landmark(&marker->live->landmarks, LANDMARK_STOP, reading);
}

static struct reading *begin_reading(const struct marker *marker, const struct account *account,
                                     size_t measure, const struct slot *slot)
{
    struct reading *reading = batch_add(marker->batch, measure);
    reading->point = account->point;
    reading->count = slot->count;
    return reading;
}

static void finish_reading(const struct marker *marker, const struct account *account,
                           struct slot *slot, struct reading *reading)
{
    /* A stop is booked before the context switch that it causes. */
    reading->count.raw = MAX(reading->count.raw, slot->reported.raw);
    if (account->is_of_tasks)
        mark_tasks(marker, account, reading);
    else if (account->flaw)
        reading_weaken(reading, QUALITY_PARTIAL, account->flaw);
    if (marker->is_interval) {
        reading->count = count_since(slot->reported, reading->count);
        count_add(&slot->reported, reading->count);
    }
}

/* Beside another user's event, a cgroup has no time until the CPU leaves it; so no turn shows. */
static bool is_untimed(const struct account *account, const struct event *event,
                       const struct slot *slot)
{
    return account->point.at[AXIS_CGROUP] && event->kind == EVENT_CORE && slot->count.raw > 0 &&
           slot->count.enabled == 0;
}

static void read_event(const struct marker *marker, struct account *account,
                       const struct plan_group *group, const struct event *event)
{
    size_t index = ledger_event_index(marker->ledger, event);
    const struct landmarks *landmarks = &marker->live->landmarks;
    const size_t *first_slots = marker->ledger->first_slots;
    unsigned boxes_used = 0;
    for (size_t i = first_slots[index]; i < first_slots[index + 1]; i++)
        boxes_used += account->slots[i].is_counted;
    for (size_t i = first_slots[index]; i < first_slots[index + 1]; i++) {
        struct slot *slot = &account->slots[i];
        if (!slot->is_counted)
            continue;
        struct reading *reading = begin_reading(marker, account, index, slot);
        if (event->kind == EVENT_UNCORE) {
            reading->boxes_present = boxes_beside(event, i - first_slots[index]);
            reading->boxes_used = boxes_used;
        } else if (live_follows_tasks(marker->live)) {
            mark_followed(marker, account, group, event, reading);
        } else if (marker->live->reach == REACH_MARKERS && sees_markers(marker, event, reading)) {
            reading_weaken(reading, QUALITY_APPROXIMATE, "includes the markers");
        }
        if (event->symbol)
            mark_by_landmark(landmarks, landmarks_index_of(landmarks, event), reading);
        if (event->doubt)
            reading_weaken(reading, QUALITY_APPROXIMATE, event->doubt);
        if (is_untimed(account, event, slot))
            reading_weaken(reading, QUALITY_APPROXIMATE, "the kernel kept no time for it");
        if (slot->has_strayed)
            reading_weaken(reading, slot->count.running > 0 ? QUALITY_PARTIAL : QUALITY_UNSUPPORTED,
                           "a kind of core lacks it");
        if (event->is_gauge)
            slot->reported = (struct count){0};
        finish_reading(marker, account, slot, reading);
    }
}

static void read_account(const struct marker *marker, struct account *account)
{
    const struct plan *plan = &marker->live->plan;
    for (const struct plan_group *group = plan->groups; group < plan->groups + plan->group_count;
         group++)
        for (size_t i = 0; i < group->members.count; i++)
            read_event(marker, account, group, group->members.items[i]);
    if (marker->calls && account->is_of_tasks && !marker->job->control)
        finish_reading(marker, account, &account->calls,
                       begin_reading(marker, account, marker->calls->index, &account->calls));
}

static bool has_task_accounts(const struct accounts *accounts)
{
    for (size_t i = 0; i < accounts->count; i++)
        if (accounts->items[i]->is_of_tasks)
            return true;
    return false;
}

void marks_read_run(const struct source *source, struct ledger *ledger, struct batch *batch)
{
    struct marker marker = {
        source->job, live_state(source), &source->measures, source->calls, ledger, false, batch, 0};
    for (size_t i = 0; i < ledger->accounts.count; i++)
        marker.passes += ledger->accounts.items[i]->calls.count.raw;
    if (source->job->scope.target != TARGET_CPUS && !has_task_accounts(&ledger->accounts))
        read_account(&marker, ledger->total);
    for (size_t i = 0; i < ledger->accounts.count; i++)
        read_account(&marker, ledger->accounts.items[i]);
}

void marks_read_interval(const struct source *source, struct ledger *ledger,
                         struct unreported *unreported, struct batch *batch)
{
    struct marker marker = {
        source->job, live_state(source), &source->measures, source->calls, ledger, true, batch, 0};
    struct accounts *accounts = &unreported->accounts;
    if (source->job->scope.target != TARGET_CPUS && !source->job->by_task &&
        !triggers_name_rows(&source->job->scope.triggers))
        read_account(&marker, ledger->total);
    while (unreported->seen < ledger->accounts.count)
        *ARENA_PUSH(ledger->arena, accounts->items, accounts->count) =
            ledger->accounts.items[unreported->seen++];
    size_t kept = 0;
    for (size_t i = 0; i < accounts->count; i++) {
        read_account(&marker, accounts->items[i]);
        if (!accounts->items[i]->ended)
            accounts->items[kept++] = accounts->items[i];
    }
    accounts->count = kept;
}
