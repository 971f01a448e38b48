/* The whole CPUs that a count opens counters on. */
#pragma once

#include "pfcount/perf/meter.h"

struct targets {
    struct target *items;
    size_t count;
};

/* Keeps an uncore event to the boxes that serve the listed CPUs. False if none of them counts it.
 */
bool cpus_confine(struct arena *arena, const struct cpu_list *listed, struct event *event,
                  struct error *why);

/* The CPUs of --system-wide, and those on which the plan's uncore events must be opened. */
bool targets_of_cpus(struct arena *arena, const struct scope *scope, const struct plan *plan,
                     struct targets *targets, struct error *error);
