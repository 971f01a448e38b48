#include "pfcount/perf/ledger.h"

size_t ledger_event_index(const struct ledger *ledger, const struct event *event)
{
    return (size_t)(event - ledger->events->items);
}

size_t ledger_slot_count(const struct ledger *ledger)
{
    return ledger->first_slots[ledger->events->count];
}

static struct account *new_account(const struct ledger *ledger, struct point point)
{
    struct account *account = ARENA_NEW(ledger->arena, struct account, 1);
    account->point = point;
    account->slots = ARENA_NEW(ledger->arena, struct slot, ledger_slot_count(ledger));
    return account;
}

/* A task that never loads a symbol gets no counter for it, and has truly counted 0. */
static struct account *new_task_account(const struct ledger *ledger, struct point point)
{
    const struct plan *plan = ledger->plan;
    struct account *account = new_account(ledger, point);
    account->is_of_tasks = true;
    for (const struct plan_group *group = plan->groups; group < plan->groups + plan->group_count;
         group++) {
        for (size_t i = 0; group_is_in_run(group, ledger->run) && i < group->members.count; i++) {
            const struct event *event = group->members.items[i];
            size_t slot = ledger->first_slots[ledger_event_index(ledger, event)];
            account->slots[slot].is_counted = event->kind != EVENT_UNCORE;
        }
    }
    return account;
}

void ledger_open(struct ledger *ledger)
{
    const struct events *events = ledger->events;
    ledger->first_slots = ARENA_NEW(ledger->arena, size_t, events->count + 1);
    for (size_t i = 0; i < events->count; i++)
        ledger->first_slots[i + 1] =
            ledger->first_slots[i] +
            (events->items[i].kind == EVENT_UNCORE ? events->items[i].encoding_count : 1);
    ledger->total = new_task_account(ledger, (struct point){0});
}

static struct account *keep(struct ledger *ledger, struct account *account)
{
    return *ARENA_PUSH(ledger->arena, ledger->accounts.items, ledger->accounts.count) = account;
}

struct account *ledger_add_task(struct ledger *ledger, struct point point)
{
    return keep(ledger, new_task_account(ledger, point));
}

struct account *ledger_add_cpu(struct ledger *ledger, struct point point)
{
    return keep(ledger, new_account(ledger, point));
}

void ledger_fail(struct ledger *ledger, struct account *account, const struct error *error)
{
    account->failed = true;
    notes_add(ledger->notes, "%s", error_text(ledger->arena, error));
}

static void clear_account(const struct ledger *ledger, struct account *account)
{
    for (size_t i = 0; i < ledger_slot_count(ledger); i++)
        account->slots[i].count = (struct count){0};
    account->stops = 0;
}

void ledger_restart(struct ledger *ledger)
{
    struct accounts all = ledger->accounts;
    ledger->accounts.count = 0;
    clear_account(ledger, ledger->total);
    for (size_t i = 0; i < all.count; i++) {
        clear_account(ledger, all.items[i]);
        if (!all.items[i]->ended)
            all.items[ledger->accounts.count++] = all.items[i];
    }
}
