/* Packs groups into the fewest sets that fit. */
#pragma once

#include "pfcount/plan/plan.h"

struct group_refs {
    struct plan_group **items;
    size_t count;
};

/* Gives each group one set, numbered from 0, and returns how many there are. */
size_t pack_groups(const struct planner *planner, struct group_refs groups);

/* Gives every set as many of the packed groups, some of them in two sets, if that still fits. */
void pack_evenly(const struct planner *planner, struct group_refs groups, size_t set_count);

/* Lets a packed group count all the time, if every set has room for it. */
bool pack_into_every_set(const struct planner *planner, struct group_refs groups, size_t set_count,
                         struct plan_group *group);
