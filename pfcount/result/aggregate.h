/* Sums over places, made from finished rows. */
#pragma once

#include "pfcount/result/result.h"

/*
 * The events summed, without the metrics. A sum of fewer than `places_needed` rows is partial. The
 * sums share their strings with `rows`.
 */
struct rows aggregate_events(struct arena *arena, const struct rows *rows, size_t places_needed);

/* The result's rows without places, with its metrics computed from the sums. */
struct rows aggregate_result(struct arena *arena, const struct result *result);

/* Fills the result's balances from its rows. */
void aggregate_balances(struct result *result);
