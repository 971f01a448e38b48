/* Joins metrics that use each other into a graph. */
#pragma once

#include "pfcount/metric/metric.h"

/*
 * Parses and completes each metric that is still unparsed. A name outside braces is a metric if it
 * can be. The metrics then point at each other, and must not move.
 */
bool metrics_link(struct arena *arena, struct metrics *metrics, struct error *error);
