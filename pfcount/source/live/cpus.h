/* The whole CPUs that a count opens counters on. */
#pragma once

#include "pfcount/measure/measure.h"
#include "pfcount/perf/meter.h"

struct targets {
    struct target *items;
    size_t count;
};

/* Keeps an uncore event to the boxes that serve the listed CPUs. False if none of them counts it.
 */
bool cpus_confine(struct arena *arena, const struct cpu_list *listed, struct event *event,
                  struct error *why);

/* What each CPU of the event's mask stands for. Ask before it is confined. */
enum extent cpus_extent(const struct event *event);
/* Those of --system-wide or --cpu-list. */
bool cpus_counted(struct arena *arena, const struct scope *scope, struct cpu_list *cpus,
                  struct error *error);
/* Those, and the CPUs on which the plan's uncore events must be opened. */
struct targets targets_of_cpus(struct arena *arena, const struct cpu_list *counted,
                               const struct plan *plan);
