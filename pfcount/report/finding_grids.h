/* The grids of the ranks' balance, the gaps of --reconcile, and the ranking of a sweep. */
#pragma once

#include "pfcount/report/grid.h"

void grids_add_balances(struct grids *grids, struct arena *arena, const struct report *report);
void grids_add_gaps(struct grids *grids, struct arena *arena, const struct report *report);
void grids_add_ranking(struct grids *grids, struct arena *arena, const struct report *report);
