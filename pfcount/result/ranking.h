/* Ranks the cases of each sweep, the lowest count first. */
#pragma once

#include "pfcount/result/case_map.h"

/* It goes by the wall time of the default events, or else by the first event. */
void ranking_find(struct result *result);

/* The placings of the sweep that begins at the placing `first`. */
struct span ranking_sweep(const struct result *result, size_t first);
