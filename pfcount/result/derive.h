/* Gives the metrics their rows, computed for each point and each run from the events' rows. */
#pragma once

#include "pfcount/result/result.h"

/* The same rows of events, with the result's metrics after those of each point. */
struct rows derive_metrics(struct arena *arena, const struct result *result,
                           const struct rows *rows);
