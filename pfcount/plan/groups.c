#include "pfcount/plan/groups.h"

#include <string.h>

#include "base/text.h"
#include "pfcount/plan/fit.h"

void event_refs_add(struct arena *arena, struct event_refs *refs, const struct event *event)
{
    *ARENA_PUSH(arena, refs->items, refs->count) = event;
}

void event_refs_append(struct arena *arena, struct event_refs *refs, struct event_refs more)
{
    for (size_t i = 0; i < more.count; i++)
        event_refs_add(arena, refs, more.items[i]);
}

bool group_is_in_set(const struct plan_group *group, size_t set)
{
    return group->sharing == SHARING_NONE ||
           (set >= group->first_set && set < group->first_set + group->set_count);
}

bool group_is_in_run(const struct plan_group *group, size_t run)
{
    return group->sharing != SHARING_RUNS || group_is_in_set(group, run);
}

bool group_has_kind(const struct plan_group *group, enum event_kind kind)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (group->members.items[i]->kind == kind)
            return true;
    return false;
}

bool group_uses_box(const struct plan_group *group, size_t box)
{
    return group->sharing != SHARING_BOXES || box % group->box_stride == group->first_set;
}

unsigned group_box_count(const struct plan_group *group)
{
    unsigned count = 0;
    for (size_t box = 0; box < group->members.items[0]->encoding_count; box++)
        count += group_uses_box(group, box);
    return count;
}

const struct event *widest_member(struct event_refs members)
{
    const struct event *widest = members.items[0];
    for (size_t i = 1; i < members.count; i++) {
        const struct event *member = members.items[i];
        if (member->encoding_count > widest->encoding_count ||
            (member->encodings[0].cpus.count > 0 && widest->encodings[0].cpus.count == 0))
            widest = member;
    }
    return widest;
}

const struct encoding *slice_encoding(const struct event *event, const struct event *widest,
                                      size_t slice)
{
    if (event->encoding_count == widest->encoding_count)
        return &event->encodings[slice];
    const struct encoding *only = &event->encodings[0];
    bool on_other_cores = only->cpus.count > 0 && widest->encodings[slice].device &&
                          strcmp(only->device, widest->encodings[slice].device) != 0;
    return on_other_cores ? NULL : only;
}

bool lists_take_turns(const struct planner *planner, struct event_refs events)
{
    return planner->split.turn_length && events.count > 0 &&
           events.items[0]->spec->list != events.items[events.count - 1]->spec->list;
}

static bool in_same_braces(const struct event *a, const struct event *b)
{
    return a->spec->group && a->spec->group == b->spec->group && a->spec->list == b->spec->list;
}

static bool check_one_kind_of_box(struct event_refs members, struct error *error)
{
    for (size_t i = 1; i < members.count; i++) {
        const struct event *first = members.items[0];
        const struct event *other = members.items[i];
        if ((first->kind == EVENT_UNCORE || other->kind == EVENT_UNCORE) &&
            !same_family(first, other))
            return error_set(error, "%s is not counted in the same boxes as %s", other->name,
                             first->name);
    }
    return true;
}

static bool check_typed(const struct planner *planner, struct event_refs members,
                        struct error *error)
{
    if (members.count == 1 ||
        (check_one_kind_of_box(members, error) && fits_model(members, error) &&
         (!planner->trial || planner->trial(planner->trial_context, members, true, error))))
        return true;
    if (!error->remedy[0])
        error_remedy(error, "make the group smaller, or take the braces away");
    return error_context(error, "the group of %zu events that %s leads cannot be counted",
                         members.count, members.items[0]->name);
}

static bool feeds(const struct metric_inputs *metric, const struct event *event)
{
    for (size_t i = 0; i < metric->events.count; i++)
        if (metric->events.items[i] == event)
            return true;
    return false;
}

static const struct event *competing_input(const struct metric_inputs *metric,
                                           const struct plan_group *group)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (event_family(group->members.items[i]) && feeds(metric, group->members.items[i]))
            return group->members.items[i];
    return NULL;
}

/* The groups of the metric's inputs, if they compete with one another for counters. */
struct rivals {
    struct plan_group **groups;
    size_t count;
    struct event_refs events;
    bool span_lists;
};

static struct rivals find_inputs(struct arena *arena, const struct metric_inputs *metric,
                                 const struct plan *plan)
{
    struct rivals inputs = {0};
    const struct event *first = NULL;
    for (size_t i = 0; i < plan->group_count; i++) {
        const struct event *input = competing_input(metric, &plan->groups[i]);
        first = first ? first : input;
        if (!input || !same_family(first, input))
            continue;
        *ARENA_PUSH(arena, inputs.groups, inputs.count) = &plan->groups[i];
        event_refs_append(arena, &inputs.events, plan->groups[i].members);
        inputs.span_lists |= input->spec->list != first->spec->list;
    }
    return inputs;
}

static void gather_inputs(const struct planner *planner, const struct metric_inputs *metric,
                          bool lists_apart, struct plan *plan)
{
    struct rivals inputs = find_inputs(planner->arena, metric, plan);
    struct error why;
    if (inputs.count < 2)
        return;
    if ((lists_apart && inputs.span_lists) || !fits_at_once(planner, inputs.events, &why)) {
        notes_add(planner->notes,
                  "the inputs of %s are not counted in one group, so it holds only if the "
                  "workload is the same for each",
                  metric->name);
        return;
    }
    inputs.groups[0]->members = inputs.events;
    for (size_t i = 1; i < inputs.count; i++)
        inputs.groups[i]->members.count = 0;
}

static void drop_empty_groups(struct plan *plan)
{
    size_t kept = 0;
    for (size_t i = 0; i < plan->group_count; i++)
        if (plan->groups[i].members.count > 0)
            plan->groups[kept++] = plan->groups[i];
    plan->group_count = kept;
}

bool groups_form(const struct planner *planner, struct event_refs events, struct plan *plan,
                 struct error *error)
{
    for (size_t i = 0; i < events.count; i++) {
        if (i == 0 || !in_same_braces(events.items[i - 1], events.items[i]))
            ARENA_PUSH(planner->arena, plan->groups, plan->group_count)->is_typed =
                events.items[i]->spec->group != 0;
        event_refs_add(planner->arena, &plan->groups[plan->group_count - 1].members,
                       events.items[i]);
    }
    for (size_t i = 0; i < plan->group_count; i++)
        if (!check_typed(planner, plan->groups[i].members, error))
            return false;
    for (size_t i = 0; i < planner->metric_count; i++)
        gather_inputs(planner, &planner->metrics[i], lists_take_turns(planner, events), plan);
    drop_empty_groups(plan);
    return true;
}
