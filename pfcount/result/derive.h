/* Gives the metrics their rows, computed for each place and each run from the events' rows. */
#pragma once

#include "pfcount/result/result.h"

/* The same rows, with the metrics after the events of each command, time and place. */
struct rows derive_metrics(struct arena *arena, const struct metrics *metrics,
                           const struct rows *rows, struct notes *notes);
