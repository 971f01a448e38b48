#include "pfcount/plan/pack.h"

#include <stdlib.h>

#include "pfcount/plan/fit.h"

enum {
    /* First fit looks this far back, so that thousands of events take linear time. */
    OPEN_SETS = 16,
    /* Packing is NP-hard: the search for fewer sets is for lists of the usual size. */
    SEARCHED_GROUPS = 32,
    SEARCH_STEPS = 20000,
};

struct packing {
    const struct planner *planner;
    struct arena *arena;
    struct group_refs groups; /* The hardest to place come first. */
    size_t *set_of;
    struct event_refs *sets;
    size_t set_count;
    size_t steps_left;
};

/* The share of a set that a group is likely to use up. */
static double demand(const struct plan_group *group)
{
    double sum = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        uint64_t counters = group->members.items[i]->limits.counters;
        sum += 1.0 / (counters ? __builtin_popcountll(counters) : 64);
    }
    return sum;
}

static int hardest_first(const void *a, const void *b)
{
    const struct plan_group *first = *(struct plan_group *const *)a;
    const struct plan_group *second = *(struct plan_group *const *)b;
    int order = ORDER_OF(demand(second), demand(first));
    return order ? order : ORDER_OF(first, second);
}

static void take_out(struct packing *packing, size_t group)
{
    packing->sets[packing->set_of[group]].count -= packing->groups.items[group]->members.count;
}

static bool put_in(struct packing *packing, size_t group, size_t set)
{
    struct error why;
    bool is_first = packing->sets[set].count == 0;
    packing->set_of[group] = set;
    event_refs_append(packing->arena, &packing->sets[set], packing->groups.items[group]->members);
    if (is_first || fits_at_once(packing->planner, packing->sets[set], &why))
        return true;
    take_out(packing, group);
    return false;
}

static void first_fit(struct packing *packing)
{
    for (size_t group = 0; group < packing->groups.count; group++) {
        size_t set = packing->set_count > OPEN_SETS ? packing->set_count - OPEN_SETS : 0;
        while (!put_in(packing, group, set))
            set++;
        packing->set_count += set == packing->set_count;
    }
}

/* Places the groups from `group` on. Recursion is at most SEARCHED_GROUPS deep. */
static bool search(struct packing *packing, size_t group)
{
    if (group == packing->groups.count)
        return true;
    for (size_t set = 0; set < packing->set_count && packing->steps_left > 0; set++) {
        bool was_empty = packing->sets[set].count == 0;
        packing->steps_left--;
        if (!put_in(packing, group, set))
            continue;
        if (search(packing, group + 1))
            return true;
        take_out(packing, group);
        if (was_empty)
            break;
    }
    return false;
}

static struct packing empty_packing(const struct planner *planner, struct arena *arena,
                                    struct group_refs groups)
{
    return (struct packing){
        .planner = planner,
        .arena = arena,
        .groups = groups,
        .set_of = ARENA_NEW(arena, size_t, groups.count),
        .sets = ARENA_NEW(arena, struct event_refs, groups.count),
        .steps_left = SEARCH_STEPS,
    };
}

/* Trials in the kernel are too slow to search with: the model proposes, and the kernel checks. */
static bool save_a_set(struct packing *best)
{
    struct planner by_model = *best->planner;
    by_model.trial = NULL;
    struct packing fewer = empty_packing(&by_model, best->arena, best->groups);
    fewer.set_count = best->set_count - 1;
    if (fewer.set_count < 2 || best->groups.count > SEARCHED_GROUPS || !search(&fewer, 0))
        return false;
    struct error why;
    for (size_t set = 0; set < fewer.set_count; set++)
        if (!fits_at_once(best->planner, fewer.sets[set], &why))
            return false;
    best->set_of = fewer.set_of;
    best->set_count = fewer.set_count;
    return true;
}

size_t pack_groups(const struct planner *planner, struct group_refs groups)
{
    if (groups.count == 0)
        return 0;
    struct arena scratch = {0};
    qsort(groups.items, groups.count, sizeof(struct plan_group *), hardest_first);
    struct packing packing = empty_packing(planner, &scratch, groups);
    first_fit(&packing);
    while (save_a_set(&packing))
        continue;
    for (size_t i = 0; i < groups.count; i++) {
        groups.items[i]->first_set = packing.set_of[i];
        groups.items[i]->set_count = 1;
    }
    arena_release(&scratch);
    return packing.set_count;
}

/* Whether each set fits, with `guest`, which may be NULL, added to it. */
static bool every_set_fits(const struct planner *planner, struct group_refs groups,
                           size_t set_count, const struct plan_group *guest)
{
    bool fits = true;
    for (size_t set = 0; fits && set < set_count; set++) {
        struct arena scratch = {0};
        struct event_refs events = {0};
        struct error why;
        for (size_t i = 0; i < groups.count; i++)
            if (groups.items[i] == guest || group_is_in_set(groups.items[i], set))
                event_refs_append(&scratch, &events, groups.items[i]->members);
        fits = fits_at_once(planner, events, &why);
        arena_release(&scratch);
    }
    return fits;
}

void pack_evenly(const struct planner *planner, struct group_refs groups, size_t set_count)
{
    size_t per_set = (groups.count + set_count - 1) / set_count;
    size_t overlaps = per_set * set_count - groups.count;
    struct arena scratch = {0};
    struct plan_group *packed = ARENA_NEW(&scratch, struct plan_group, groups.count);
    for (size_t i = 0; i < groups.count; i++) {
        packed[i] = *groups.items[i];
        groups.items[i]->set_count = 0;
    }
    for (size_t set = 0, first = 0; set < set_count; first += per_set - (set++ < overlaps))
        for (size_t i = first; i < first + per_set; i++)
            if (groups.items[i]->set_count++ == 0)
                groups.items[i]->first_set = set;
    if (!every_set_fits(planner, groups, set_count, NULL))
        for (size_t i = 0; i < groups.count; i++)
            *groups.items[i] = packed[i];
    arena_release(&scratch);
}

bool pack_into_every_set(const struct planner *planner, struct group_refs groups, size_t set_count,
                         struct plan_group *group)
{
    if (!every_set_fits(planner, groups, set_count, group))
        return false;
    group->sharing = SHARING_NONE;
    return true;
}
