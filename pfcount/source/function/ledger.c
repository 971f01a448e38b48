#include "pfcount/source/function/ledger.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/perf/perf.h"

static size_t calls_index(const struct ledger *ledger)
{
    return ledger->roster->events.count;
}

static struct account new_account(const struct ledger *ledger, const char *place)
{
    return (struct account){
        .place = place,
        .counts = ARENA_NEW(ledger->arena, struct count, calls_index(ledger) + 1),
        .reported = ARENA_NEW(ledger->arena, struct count, calls_index(ledger) + 1),
    };
}

void ledger_open(struct ledger *ledger)
{
    ledger->total = new_account(ledger, NULL);
}

bool ledger_meters_tasks(const struct ledger *ledger)
{
    return ledger->triggered || ledger->per_task;
}

struct account *ledger_add_task(struct ledger *ledger, const char *place)
{
    struct account *account = ARENA_NEW(ledger->arena, struct account, 1);
    *account = new_account(ledger, place);
    *ARENA_PUSH(ledger->arena, ledger->tasks.items, ledger->tasks.count) = account;
    *ARENA_PUSH(ledger->arena, ledger->current.items, ledger->current.count) = account;
    return account;
}

void ledger_add_call(const struct ledger *ledger, struct account *account)
{
    account->counts[calls_index(ledger)].raw++;
}

void ledger_fail(struct ledger *ledger, struct account *account, const struct error *error)
{
    account->failed = true;
    notes_add(ledger->notes, "%s", error_text(ledger->arena, error));
}

void ledger_read(struct ledger *ledger, struct meter *meter, struct account *account)
{
    struct error error;
    if (!meter_read(meter, account ? account->counts : NULL)) {
        error_set(&error, "cannot read a counter: %s", strerror(errno));
        ledger_fail(ledger, account ? account : &ledger->total, &error);
    }
}

static bool is_software(const struct event *event, uint64_t config)
{
    return event->kind == EVENT_SOFTWARE && event->encodings->config == config;
}

/* Whether the kernel's work for a trap shows in the event's count. */
static bool sees_traps(const struct event *event)
{
    switch (event->kind) {
    case EVENT_SOFTWARE:
        return is_software(event, PERF_COUNT_SW_TASK_CLOCK) ||
               is_software(event, PERF_COUNT_SW_CPU_CLOCK) ||
               is_software(event, PERF_COUNT_SW_CPU_MIGRATIONS);
    case EVENT_TRACEPOINT:
        return !text_begins(event->canonical, "syscalls:") &&
               !text_begins(event->canonical, "raw_syscalls:");
    case EVENT_BREAKPOINT:
        return false;
    default:
        return event->levels & LEVEL_KERNEL;
    }
}

/* A traced task is counted from its first stop to its last, and the kernel works beyond both. */
static bool sees_birth_or_exit(const struct event *event)
{
    return event->kind == EVENT_TRACEPOINT ? !strstr(event->canonical, ":sys_enter")
                                           : sees_traps(event);
}

static bool is_missing(const struct landmark *landmark)
{
    return landmark->query.typed && !landmark->found;
}

static void judge_event(const struct ledger *ledger, const struct account *account,
                        struct reading *reading)
{
    const struct event *event = &ledger->roster->events.items[reading->quantity];
    if (is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES)) {
        uint64_t own = reading->count.raw - MIN(reading->count.raw, account->stops);
        reading->count.raw = MAX(own, account->reported[reading->quantity].raw);
        reading_weaken(reading, QUALITY_APPROXIMATE, "less those that tracing causes");
    } else if (ledger->triggered && sees_traps(event)) {
        reading_weaken(reading, QUALITY_APPROXIMATE, "includes the traps");
    } else if (!ledger->triggered && ledger->per_task && sees_birth_or_exit(event)) {
        reading_weaken(reading, QUALITY_APPROXIMATE, "without the task's start and exit");
    }
    if (account->late)
        reading_weaken(reading, QUALITY_APPROXIMATE, "a trap came late");
    if (event->symbol &&
        is_missing(&ledger->landmarks->items[landmarks_index_of(ledger->landmarks, event)]))
        reading_weaken(reading, QUALITY_NOT_COUNTED, "symbol not found");
}

static void judge(const struct ledger *ledger, const struct account *account,
                  struct reading *reading)
{
    if (reading->quantity != calls_index(ledger))
        judge_event(ledger, account, reading);
    if (account->failed || ledger->total.failed)
        reading_weaken(reading, reading->count.raw > 0 ? QUALITY_PARTIAL : QUALITY_NOT_COUNTED,
                       "a task could not be followed");
    const char *flaw = account->flaw ? account->flaw : ledger->total.flaw;
    if (flaw)
        reading_weaken(reading, QUALITY_PARTIAL, flaw);
    if (is_missing(&ledger->landmarks->items[LANDMARK_START]))
        reading_weaken(reading, QUALITY_NOT_COUNTED, "symbol not found");
}

static bool has_reading(const struct ledger *ledger, size_t quantity)
{
    if (quantity == calls_index(ledger))
        return ledger->landmarks->items[LANDMARK_START].query.typed != NULL;
    return ledger->roster->entries[quantity].method == METHOD_COUNTER;
}

static void report_account(const struct ledger *ledger, struct account *account, bool is_interval,
                           struct batch *batch)
{
    size_t place = account->place ? batch_add_place(batch, "%s", account->place) : NO_PLACE;
    for (size_t i = 0; i <= calls_index(ledger); i++) {
        if (!has_reading(ledger, i))
            continue;
        struct reading *reading = batch_add(batch, i);
        reading->place = place;
        reading->count = account->counts[i];
        judge(ledger, account, reading);
        if (is_interval) {
            reading->count = count_since(account->reported[i], reading->count);
            count_add(&account->reported[i], reading->count);
        }
    }
}

void ledger_report_interval(struct ledger *ledger, struct batch *batch)
{
    if (!ledger->per_task)
        report_account(ledger, &ledger->total, true, batch);
    struct accounts reported = ledger->current;
    ledger->current.count = 0;
    for (size_t i = 0; i < reported.count; i++) {
        report_account(ledger, reported.items[i], true, batch);
        if (!reported.items[i]->ended)
            ledger->current.items[ledger->current.count++] = reported.items[i];
    }
}

void ledger_report_run(struct ledger *ledger, struct batch *batch)
{
    for (size_t i = 0; i < ledger->tasks.count; i++)
        report_account(ledger, ledger->tasks.items[i], false, batch);
    if (ledger->tasks.count == 0)
        report_account(ledger, &ledger->total, false, batch);
}
