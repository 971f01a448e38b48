#include "pfcount/plan/groups.h"

#include <stdlib.h>

#include "base/numbering.h"
#include "pfcount/plan/fit.h"

/* Until the copies are made, an event may be a member of several groups. */
struct grouping {
    const struct planner *planner;
    struct plan *plan;
    struct event_refs events; /* With the leaders that were added. */
    bool lists_apart;
};

bool lists_take_turns(const struct planner *planner, struct event_refs events)
{
    return planner->split.turn_length && events.count > 0 &&
           events.items[0]->spec->list != events.items[events.count - 1]->spec->list;
}

size_t plan_most_extras(size_t events, size_t metric_inputs)
{
    return 2 * (events + metric_inputs);
}

static struct event *add_extra(const struct grouping *grouping, const struct event *event)
{
    struct events *extras = grouping->planner->extras;
    extras->items[extras->count] = *event;
    return &extras->items[extras->count++];
}

static const struct event *leader_among(struct event_refs events, const struct event *event)
{
    for (size_t i = 0; i < events.count; i++)
        if (event_leads(events.items[i], event))
            return events.items[i];
    return NULL;
}

/* Each event once, after the slots that any of them needs. */
static struct event_refs united(struct grouping *grouping, struct event_refs some,
                                struct event_refs more)
{
    struct arena *arena = grouping->planner->arena;
    struct event_refs all = {0};
    event_refs_append(arena, &all, some);
    for (size_t i = 0; i < more.count; i++)
        if (!event_refs_has(some, more.items[i]))
            event_refs_add(arena, &all, more.items[i]);
    for (size_t i = 0; i < all.count; i++) {
        struct event leader;
        if (leader_among(all, all.items[i]) || !event_leader(arena, all.items[i], &leader))
            continue;
        if (!leader_among(grouping->events, all.items[i]))
            event_refs_add(arena, &grouping->events, add_extra(grouping, &leader));
        event_refs_add(arena, &all, leader_among(grouping->events, all.items[i]));
    }
    return slots_first(arena, all);
}

static bool in_same_braces(const struct event *a, const struct event *b)
{
    return a->spec->group && a->spec->group == b->spec->group && a->spec->list == b->spec->list;
}

static bool is_weak(struct event_refs members)
{
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i]->is_weak)
            return true;
    return false;
}

static void add_group(const struct grouping *grouping, struct event_refs members, bool is_typed)
{
    struct plan *plan = grouping->plan;
    *ARENA_PUSH(grouping->planner->arena, plan->groups, plan->group_count) =
        (struct plan_group){.members = members, .is_typed = is_typed};
}

static void add_singly(const struct grouping *grouping, struct event_refs events)
{
    for (size_t i = 0; i < events.count; i++)
        add_group(grouping, (struct event_refs){&events.items[i], 1}, false);
}

static bool add_typed(struct grouping *grouping, struct event_refs typed, struct error *error)
{
    const struct planner *planner = grouping->planner;
    struct event_refs members = united(grouping, typed, (struct event_refs){0});
    if (members.count == 1 ||
        (can_be_one_group(members, error) && fits_model(members, error) &&
         (!planner->trial || planner->trial(planner->trial_context, members, true, error)))) {
        add_group(grouping, members, true);
        return true;
    }
    if (is_weak(typed)) {
        notes_add(planner->notes, "the weak group that %s leads fell apart: %s",
                  typed.items[0]->name, error->cause);
        add_singly(grouping, typed);
        return true;
    }
    if (!error->remedy[0])
        error_remedy(error, "make the group smaller, or take the braces away");
    return error_context(error, "the group of %zu events that %s leads cannot be counted",
                         typed.count, typed.items[0]->name);
}

static size_t count_shared(struct event_refs members, struct event_refs events)
{
    size_t shared = 0;
    for (size_t i = 0; i < events.count; i++)
        shared += event_refs_has(members, events.items[i]);
    return shared;
}

static bool fits_in_one(const struct grouping *grouping, struct event_refs events)
{
    struct error why;
    for (size_t i = 1; grouping->lists_apart && i < events.count; i++)
        if (events.items[i]->spec->list != events.items[0]->spec->list)
            return false;
    return can_be_one_group(events, &why) && fits_at_once(grouping->planner, events, &why);
}

static bool is_lone(const struct plan_group *group)
{
    return group->members.count == 1 && !group->is_typed;
}

/* Empties the other groups that have some of the events: all of them, or those that are lone. */
static void absorb(struct plan *plan, const struct plan_group *into, struct event_refs events,
                   bool only_lone)
{
    for (struct plan_group *group = plan->groups; group < plan->groups + plan->group_count; group++)
        if (group != into && (!only_lone || is_lone(group)) &&
            count_shared(group->members, events) > 0)
            group->members.count = 0;
}

/* Makes one group of all those that have any of the events. */
static bool merge_holders(struct grouping *grouping, struct event_refs events)
{
    struct plan *plan = grouping->plan;
    struct plan_group *first = NULL;
    struct event_refs all = {0};
    bool is_typed = false;
    for (struct plan_group *group = plan->groups; group < plan->groups + plan->group_count;
         group++) {
        if (count_shared(group->members, events) == 0)
            continue;
        first = first ? first : group;
        is_typed |= group->is_typed;
        all = united(grouping, all, group->members);
    }
    all = united(grouping, all, events);
    if (!first || !fits_in_one(grouping, all))
        return false;
    absorb(plan, first, events, false);
    *first = (struct plan_group){.members = all, .is_typed = is_typed};
    return true;
}

/* Counts some of them once more, in the group that has room and the most of them already. */
static void join_with_copies(struct grouping *grouping, struct event_refs events)
{
    struct plan *plan = grouping->plan;
    struct plan_group *best = NULL;
    struct event_refs members = events;
    size_t most = 0;
    for (struct plan_group *group = plan->groups; group < plan->groups + plan->group_count;
         group++) {
        size_t shared = count_shared(group->members, events);
        if (group->is_typed || group->members.count < 2 || (best && shared <= most) ||
            !same_family(group->members.items[0], events.items[0]))
            continue;
        struct event_refs all = united(grouping, group->members, events);
        if (fits_in_one(grouping, all)) {
            best = group;
            members = all;
            most = shared;
        }
    }
    absorb(plan, best, events, true);
    if (best)
        best->members = members;
    else
        add_group(grouping, events, false);
}

static const struct plan_group *holder_of_all(const struct plan *plan, struct event_refs events)
{
    for (size_t i = 0; i < plan->group_count; i++)
        if (count_shared(plan->groups[i].members, events) == events.count)
            return &plan->groups[i];
    return NULL;
}

/* A second breakpoint would slow the command, and an uncore event's copy would be as scaled. */
static bool gather(struct grouping *grouping, struct event_refs events)
{
    events = united(grouping, events, (struct event_refs){0});
    if (events.count < 2 || holder_of_all(grouping->plan, events) ||
        merge_holders(grouping, events))
        return true;
    if (events.items[0]->kind != EVENT_CORE || !fits_in_one(grouping, events))
        return false;
    join_with_copies(grouping, events);
    return true;
}

/* The inputs that compete for counters: the core's, or else the first one's family. */
static struct event_refs rivals_of(const struct grouping *grouping,
                                   const struct metric_inputs *metric)
{
    struct arena *arena = grouping->planner->arena;
    struct event_refs counted = {0};
    for (size_t i = 0; i < grouping->events.count; i++)
        if (event_refs_has(metric->events, grouping->events.items[i]))
            event_refs_add(arena, &counted, grouping->events.items[i]);
    struct event_refs heads = family_heads(arena, counted);
    const struct event *head = heads.count > 0 ? heads.items[0] : NULL;
    for (size_t i = 0; i < heads.count; i++)
        head = heads.items[i]->kind == EVENT_CORE ? heads.items[i] : head;
    return head ? family_members(arena, counted, head) : heads;
}

static int largest_first(const void *left, const void *right)
{
    const struct metric_inputs *a = *(const struct metric_inputs *const *)left;
    const struct metric_inputs *b = *(const struct metric_inputs *const *)right;
    return a->events.count != b->events.count ? ORDER_OF(b->events.count, a->events.count)
                                              : ORDER_OF(a, b);
}

static void gather_metrics(struct grouping *grouping)
{
    const struct planner *planner = grouping->planner;
    struct arena *arena = planner->arena;
    const struct metric_inputs **order =
        ARENA_NEW(arena, const struct metric_inputs *, planner->metric_count);
    for (size_t i = 0; i < planner->metric_count; i++)
        order[i] = &planner->metrics[i];
    qsort(order, planner->metric_count, sizeof(struct metric_inputs *), largest_first);
    struct strings apart = {0};
    for (size_t i = 0; i < planner->metric_count; i++)
        if (!gather(grouping, rivals_of(grouping, order[i])))
            strings_add(arena, &apart, order[i]->name);
    if (apart.count > 0)
        notes_add(
            planner->notes,
            "the inputs of %s are not counted in one group, so %s only if the workload is the "
            "same for each",
            strings_join(arena, apart, ", "), apart.count == 1 ? "it holds" : "they hold");
}

/* A top-down event that is still alone joins its slots, or gets one of its own. */
static void lead_the_rest(struct grouping *grouping)
{
    struct plan *plan = grouping->plan;
    for (size_t i = 0; i < plan->group_count; i++) {
        if (!is_lone(&plan->groups[i]))
            continue;
        struct event_refs pair = united(grouping, plan->groups[i].members, (struct event_refs){0});
        if (pair.count > 1 && !gather(grouping, pair))
            plan->groups[i].members = pair;
    }
}

static void drop_empty_groups(struct plan *plan)
{
    size_t kept = 0;
    for (size_t i = 0; i < plan->group_count; i++)
        if (plan->groups[i].members.count > 0)
            plan->groups[kept++] = plan->groups[i];
    plan->group_count = kept;
}

/* Gives the members of each group with their copies; the groups themselves are left as they are. */
static struct event_refs *copy_repeats(const struct grouping *grouping)
{
    struct arena *arena = grouping->planner->arena;
    const struct plan *plan = grouping->plan;
    struct event_refs *copied = ARENA_NEW(arena, struct event_refs, plan->group_count);
    struct numbering seen = {.arena = arena};
    size_t *uses = ARENA_NEW(arena, size_t, grouping->events.count);
    for (size_t i = 0; i < plan->group_count; i++) {
        for (size_t j = 0; j < plan->groups[i].members.count; j++) {
            const struct event *event = plan->groups[i].members.items[j];
            uintptr_t address = (uintptr_t)event;
            size_t use = ++uses[numbering_add(&seen, KEY_OF(address))];
            struct event *copy = use > 1 ? add_extra(grouping, event) : NULL;
            if (copy) {
                copy->original = event;
                copy->name = arena_printf(arena, "%s#%zu", event->name, use);
            }
            event_refs_add(arena, &copied[i], copy ? copy : event);
        }
    }
    return copied;
}

static void make_copies(const struct grouping *grouping)
{
    const struct planner *planner = grouping->planner;
    struct plan *plan = grouping->plan;
    struct event_refs *copied = copy_repeats(grouping);
    for (size_t i = 0; i < planner->metric_count; i++) {
        struct event_refs inputs = planner->metrics[i].events;
        const struct plan_group *group =
            holder_of_all(plan, rivals_of(grouping, &planner->metrics[i]));
        for (size_t j = 0; group && j < inputs.count; j++)
            for (size_t k = 0; k < group->members.count; k++)
                if (inputs.items[j] == group->members.items[k])
                    inputs.items[j] = copied[group - plan->groups].items[k];
    }
    for (size_t i = 0; i < plan->group_count; i++)
        plan->groups[i].members = copied[i];
}

bool groups_form(const struct planner *planner, struct event_refs events, struct plan *plan,
                 struct error *error)
{
    struct grouping grouping = {planner, plan, .lists_apart = lists_take_turns(planner, events)};
    event_refs_append(planner->arena, &grouping.events, events);
    for (size_t first = 0, end = 1; first < events.count; first = end++) {
        while (end < events.count && in_same_braces(events.items[first], events.items[end]))
            end++;
        struct event_refs members = {&events.items[first], end - first};
        if (!events.items[first]->spec->group)
            add_singly(&grouping, members);
        else if (!add_typed(&grouping, members, error))
            return false;
    }
    if (!planner->extras)
        return true;
    gather_metrics(&grouping);
    lead_the_rest(&grouping);
    drop_empty_groups(plan);
    make_copies(&grouping);
    return true;
}
