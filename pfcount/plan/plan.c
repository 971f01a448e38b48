#include "pfcount/plan/plan.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/plan/fit.h"
#include "pfcount/plan/groups.h"
#include "pfcount/plan/pack.h"

/* The kernel never multiplexes breakpoints, so pfcount rotates them even unasked. */
#define DEFAULT_TURN (4 * NS_PER_MS)

static enum sharing sharing_if_crowded(struct split_rule split, const struct event *event)
{
    if (split.by == SPLIT_RUNS)
        return SHARING_RUNS;
    if (split.turn_length || event->kind == EVENT_BREAKPOINT)
        return SHARING_TIMER;
    bool has_boxes = event->kind == EVENT_UNCORE && event->encoding_count > 1;
    return split.by == SPLIT_BOXES && has_boxes ? SHARING_BOXES : SHARING_KERNEL;
}

static bool has_family(const struct plan_group *group, const struct event *head)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (same_family(group->members.items[i], head))
            return true;
    return false;
}

static struct group_refs groups_sharing(struct arena *arena, struct group_refs groups,
                                        enum sharing sharing, const struct event *family)
{
    struct group_refs chosen = {0};
    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i]->sharing == sharing && (!family || has_family(groups.items[i], family)))
            *ARENA_PUSH(arena, chosen.items, chosen.count) = groups.items[i];
    return chosen;
}

static bool is_crowded(const struct planner *planner, struct event_refs family, struct plan *plan)
{
    struct error why;
    if ((sharing_if_crowded(planner->split, family.items[0]) == SHARING_KERNEL &&
         !planner->is_shown) ||
        fits_at_once(planner, family, &why))
        return false;
    notes_add(&plan->collisions, "%s", error_text(planner->arena, &why));
    return true;
}

static bool split_boxes(const struct planner *planner, struct group_refs all,
                        const struct event *event, struct plan *plan, struct error *error)
{
    struct group_refs groups = groups_sharing(planner->arena, all, SHARING_BOXES, event);
    size_t set_count = pack_groups(planner, groups);
    size_t boxes = boxes_beside(event, 0);
    if (set_count > boxes) {
        error_set(error, "the events need %zu sets, but there are only %zu boxes for %s", set_count,
                  boxes, event->name);
        return error_remedy(error, "use --split time or --split runs");
    }
    for (size_t i = 0; i < groups.count; i++) {
        groups.items[i]->box_stride = set_count;
        pack_into_every_set(planner, groups, set_count, groups.items[i]);
    }
    plan->set_count = MAX(plan->set_count, set_count);
    return true;
}

static bool mark_crowded(const struct planner *planner, struct group_refs groups, struct plan *plan,
                         struct error *error)
{
    struct event_refs events = {0};
    for (size_t i = 0; i < groups.count; i++)
        event_refs_append(planner->arena, &events, groups.items[i]->members);
    struct event_refs heads = family_heads(planner->arena, events);
    for (size_t h = 0; h < heads.count; h++) {
        const struct event *head = heads.items[h];
        if (!is_crowded(planner, family_members(planner->arena, events, head), plan))
            continue;
        enum sharing sharing = sharing_if_crowded(planner->split, head);
        for (size_t i = 0; i < groups.count; i++)
            if (has_family(groups.items[i], head))
                groups.items[i]->sharing = MAX(groups.items[i]->sharing, sharing);
        if (sharing == SHARING_BOXES && !split_boxes(planner, groups, head, plan, error))
            return false;
    }
    return true;
}

/* Instructions say best whether two runs did the same work. */
static void choose_witness(const struct planner *planner, struct group_refs groups,
                           struct plan *plan)
{
    struct group_refs turning = groups_sharing(planner->arena, groups, SHARING_RUNS, NULL);
    struct plan_group *choice = NULL;
    const struct event *witness = NULL;
    for (size_t i = 0; i < groups.count; i++) {
        for (size_t j = 0; j < groups.items[i]->members.count; j++) {
            const struct event *event = groups.items[i]->members.items[j];
            bool is_instructions = text_equal(event->canonical, "instructions");
            if (is_instructions || (!choice && groups.items[i]->sharing == SHARING_RUNS)) {
                choice = groups.items[i];
                witness = event;
            }
        }
    }
    if (choice && (choice->sharing == SHARING_NONE ||
                   pack_into_every_set(planner, turning, plan->run_count, choice)))
        plan->witness = witness;
}

/* Each hit of a breakpoint slows the command, so a turn with more of them gets less work done. */
static size_t pack_turns(const struct planner *planner, struct group_refs groups)
{
    struct group_refs turning = groups_sharing(planner->arena, groups, SHARING_TIMER, NULL);
    size_t turns = pack_groups(planner, turning);
    if (turning.count > 1 && turns > 1 &&
        turning.items[0]->members.items[0]->kind == EVENT_BREAKPOINT) {
        pack_evenly(planner, turning, turns);
        notes_add(planner->notes,
                  "the breakpoint slots are used up, so the breakpoints take turns; "
                  "hits slow the command and can bias the estimates, whereas "
                  "--split runs is exact");
    }
    return turns;
}

static bool plan_together(const struct planner *planner, struct group_refs groups,
                          struct plan *plan, struct error *error)
{
    if (!mark_crowded(planner, groups, plan, error))
        return false;
    struct arena *arena = planner->arena;
    size_t by_kernel = pack_groups(planner, groups_sharing(arena, groups, SHARING_KERNEL, NULL));
    size_t runs = pack_groups(planner, groups_sharing(arena, groups, SHARING_RUNS, NULL));
    plan->turn_count = pack_turns(planner, groups);
    plan->run_count = MAX(runs, 1);
    plan->set_count = MAX(MAX(plan->set_count, by_kernel), MAX(runs, plan->turn_count));
    if (runs > 1)
        choose_witness(planner, groups, plan);
    return true;
}

/* Appends the turns of one -e. What is not crowded counts in all of them. */
static void plan_list(const struct planner *planner, struct group_refs groups, struct plan *plan)
{
    struct error unused;
    mark_crowded(planner, groups, plan, &unused);
    size_t turns = pack_turns(planner, groups);
    turns = MAX(turns, 1);
    for (size_t i = 0; i < groups.count; i++) {
        struct plan_group *group = groups.items[i];
        if (group->sharing == SHARING_NONE)
            group->set_count = turns;
        group->first_set += plan->turn_count;
        group->sharing = SHARING_TIMER;
    }
    plan->turn_count += turns;
    plan->set_count = plan->turn_count;
}

static size_t list_of(const struct plan_group *group)
{
    return group->members.items[0]->spec->list;
}

static void mark_symbols(struct plan *plan)
{
    bool has_symbols = false;
    for (size_t i = 0; i < plan->group_count; i++) {
        struct plan_group *group = &plan->groups[i];
        for (size_t j = 0; j < group->members.count; j++)
            group->needs_symbols |= group->members.items[j]->symbol != NULL;
        has_symbols |= group->needs_symbols;
    }
    for (size_t i = 0; has_symbols && i < plan->group_count; i++) {
        struct plan_group *group = &plan->groups[i];
        group->needs_symbols |=
            group->sharing == SHARING_TIMER && group_has_kind(group, EVENT_BREAKPOINT);
    }
}

bool plan_make(const struct planner *planner, struct event_refs events, struct plan *plan,
               struct error *error)
{
    uint64_t turn = planner->split.turn_length;
    *plan = (struct plan){.set_count = 1, .run_count = 1, .collisions.arena = planner->arena};
    plan->turn_length = turn ? turn : DEFAULT_TURN;
    if (!groups_form(planner, events, plan, error))
        return false;
    bool by_lists = lists_take_turns(planner, events);
    struct group_refs groups = {0};
    for (size_t i = 0; i < plan->group_count; i++) {
        struct plan_group *group = &plan->groups[i];
        *ARENA_PUSH(planner->arena, groups.items, groups.count) = group;
        if (by_lists && (i + 1 == plan->group_count || list_of(group + 1) != list_of(group))) {
            plan_list(planner, groups, plan);
            groups.count = 0;
        }
    }
    if (!by_lists && !plan_together(planner, groups, plan, error))
        return false;
    mark_symbols(plan);
    return true;
}
