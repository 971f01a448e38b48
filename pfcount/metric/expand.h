/* Writes out the metrics that a formula uses, so that only events are left. */
#pragma once

#include "pfcount/metric/metric.h"

/* Defines each metric that is still unparsed. A name outside braces is a metric if it can be. */
bool metrics_expand(struct arena *arena, struct metrics *metrics, struct error *error);
