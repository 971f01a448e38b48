/* From the counts of counters to the readings of events. */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/live/roster.h"

/* Each of these gives one count for each counter. */
struct count *counts_in_total(struct arena *arena, const struct counters *counters);
struct count *counts_in_interval(struct arena *arena, struct counters *counters);

/* The readings of the targets from `first_target` on, each at its place. */
void readings_add(const struct counters *counters, const struct roster *roster,
                  const struct count *counts, size_t first_target, struct batch *batch);

/* The readings of one task's share of a launched command. */
void readings_add_task(const struct counters *counters, const struct roster *roster,
                       const struct count *counts, size_t place, struct batch *batch);
