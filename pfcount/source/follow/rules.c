#include "pfcount/source/follow/rules.h"

static bool names_rows(const struct window_rules *rules)
{
    return triggers_name_rows(&rules->source->job->scope.triggers);
}

static struct account *new_account(const struct window_rules *rules, size_t landmark)
{
    struct point point = {0};
    if (names_rows(rules))
        point.at[AXIS_CALL] =
            atlas_add(rules->source->atlas, rules->landmarks->items[landmark].query.typed);
    struct account *account = ledger_add_task(rules->ledger, point);
    account->landmark = landmark;
    return account;
}

void rules_open(struct window_rules *rules)
{
    const struct landmarks *landmarks = rules->landmarks;
    for (size_t i = landmarks->count; i-- > landmarks->first_function;) {
        rules->window_count += landmarks->items[i].is_watched;
        rules->first_entry = landmarks->items[i].is_watched ? i : rules->first_entry;
    }
    rules->window_count += rules->window_count == 0;
    rules->ledger->total->landmark = rules->first_entry;
    if (rules->source->job->by_task)
        return;
    rules->shared = ARENA_NEW(rules->ledger->arena, struct account *, rules->window_count);
    for (size_t i = 0; i < rules->window_count; i++)
        rules->shared[i] =
            names_rows(rules) ? new_account(rules, rules->first_entry + i) : rules->ledger->total;
}

struct account *rules_account(const struct window_rules *rules, size_t landmark)
{
    return rules->shared ? rules->shared[landmark - rules->first_entry]
                         : new_account(rules, landmark);
}

bool rules_settle(const struct window_rules *rules, const struct outcome *outcome,
                  struct error *error)
{
    for (size_t i = 0; !rules->shared && names_rows(rules) && i < rules->window_count; i++)
        if (!rules->landmarks->items[rules->first_entry + i].reached)
            new_account(rules, rules->first_entry + i);
    return rules->ledger->total->failed || landmarks_settle(rules->landmarks, outcome, error);
}
