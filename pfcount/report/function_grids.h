/* The grids of the largest functions, and of those that moved most. */
#pragma once

#include "pfcount/report/grid.h"

void grids_add_functions(struct grids *grids, struct arena *arena, const struct report *report);
void grids_add_moves(struct grids *grids, struct arena *arena, const struct report *report);
