/* Pairs a result's cases and measures with a reference's, and finds runs that allow no verdict. */
#pragma once

#include "pfcount/measure/pairing.h"
#include "pfcount/result/result.h"

/* What of a reference each case and measure of a result is held against. */
struct matchup {
    struct result *result;
    const struct result *reference; /* A baseline, or the result itself for its first case. */
    size_t *cases;
    struct partner *measures;
    /* A case that got its partner by position, although others matched by line; or NO_NUMBER. */
    size_t stand_in;
    /* For each case: why its runs or its partner's allow no verdict, or NULL. */
    const char **flaws;
    const char *flaw; /* The first thing of that kind that a gate cannot pass over, or NULL. */
};

/* `baseline` may be NULL. Fails if the cases cannot be matched at all. */
bool matchup_make(struct matchup *matchup, struct arena *arena, struct result *result,
                  const struct result *baseline, struct error *error);

bool matchup_has_baseline(const struct matchup *matchup);
/* Without a baseline, the first case is only the reference. */
bool matchup_judges(const struct matchup *matchup, size_t case_index);
