/* The grids of comparisons: one for each command, or one for a whole suite. */
#pragma once

#include "pfcount/report/grid.h"

void grids_add_comparisons(struct grids *grids, struct arena *arena, const struct report *report);
/* The cases, worst first, and then what must be said of some. */
void grids_add_suite(struct grids *grids, struct arena *arena, const struct report *report);
/* The verdict of each case that has one, with its reason. */
void grids_add_verdicts(struct grids *grids, struct arena *arena, const struct report *report);

enum tone comparison_tone(const struct comparison *comparison);
const char *comparison_verdict(const struct comparison *comparison);
