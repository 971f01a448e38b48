/* The whole CPUs that a count opens counters on. */
#pragma once

#include "pfcount/perf/meter.h"

struct targets {
    struct target *items;
    size_t count;
};

bool online_cpus(struct arena *arena, struct cpu_list *cpus, struct error *error);

/* The CPUs of --system-wide, and those on which the plan's uncore events must be opened. */
bool targets_of_cpus(struct arena *arena, const struct scope *scope, const struct plan *plan,
                     struct targets *targets, struct error *error);
