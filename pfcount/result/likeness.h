/* Whether like is held against like, and whether both were measured whole. */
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
    const char *
        *flaws;       /* For each case: why its runs or its partner's allow no verdict, or NULL. */
    const char *flaw; /* The first thing of that kind that a gate cannot pass over, or NULL. */
};

/* `baseline` may be NULL. Fails if the cases cannot be matched at all. */
bool matchup_make(struct matchup *matchup, struct arena *arena, struct result *result,
                  const struct result *baseline, struct error *error);

bool matchup_has_baseline(const struct matchup *matchup);
/* Without a baseline, the first case is only the reference. */
bool matchup_judges(const struct matchup *matchup, size_t case_index);

/* Adds a note for each way in which the baseline was counted differently. */
void likeness_note(const struct matchup *matchup);

/* For a simulation that failed its gate: says what else may have moved the count. */
void likeness_note_conditions(const struct matchup *matchup);

bool likeness_check_source(const struct result *baseline, const struct result *result,
                           struct error *error);
/* The source, the simulator and the machine. */
bool likeness_check_origin(const struct result *baseline, const struct result *result,
                           struct error *error);
/* Fails with the first difference or flaw that a gate cannot pass over. Looks at no row. */
bool likeness_check(const struct matchup *matchup, struct error *error);

/* "the baseline counted X at kernel level, and this result at user level". */
const char *likeness_of_namesakes(struct arena *arena, const struct measure *ours,
                                  const struct measure *theirs);
