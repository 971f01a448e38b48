/* Whether like is held against like: notes of the differences, and a gate's refusals. */
#pragma once

#include "pfcount/result/matchup.h"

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
