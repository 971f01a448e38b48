/* Sums over axes, made from finished rows. */
#pragma once

#include "pfcount/result/result.h"

/* The rows with the projection's axes only, and the metrics computed from the sums. */
struct rows aggregate_rows(struct arena *arena, const struct result *result,
                           struct projection projection);

/* The rows without places. A sum that lacks a rank is partial. */
struct rows aggregate_places(struct arena *arena, const struct result *result);

/* Fills the balances of a merged result. */
void aggregate_balances(struct result *result);
