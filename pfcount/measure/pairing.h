/* Finds the measures of one result again in another. */
#pragma once

#include "pfcount/measure/measure.h"

struct partner {
    const struct measure *same; /* NULL if the other result lacks it. */
    /* Failing that, one that is left over and has its name, but not its identity; or NULL. */
    const struct measure *namesake;
};

/* One for each of `ours`. An event that is counted twice has two partners, in order. */
struct partner *measures_pair(struct arena *arena, const struct measures *ours,
                              const struct measures *theirs);

bool measures_are_alike(const struct measure *a, const struct measure *b);

/* What sets it apart from a namesake, as "at kernel level". */
const char *measure_difference(struct arena *arena, const struct measure *measure,
                               const struct measure *namesake);
