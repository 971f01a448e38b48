/* Sums by core, die, socket or node. */
#pragma once

#include "base/topology.h"
#include "pfcount/measure/measure.h"
#include "pfcount/measure/point.h"

enum {
    LEVEL_OF_NODES = AXIS_BIT(AXIS_NODE),
    LEVEL_OF_SOCKETS = AXIS_BIT(AXIS_SOCKET),
    LEVEL_OF_DIES = LEVEL_OF_SOCKETS | AXIS_BIT(AXIS_DIE),
    LEVEL_OF_CORES = LEVEL_OF_DIES | AXIS_BIT(AXIS_CORE),
};

/* "node", "socket", "die" or "core", for the TOPOLOGY_AXES of a point or a level. */
const char *level_name(axis_set level);
axis_set level_of_point(const struct point *point);
/* The point at that level; or at the count's own, if that does not lie within one unit of it. */
struct point level_raise(const struct topology *topology, struct point point, enum extent extent,
                         axis_set level);
/* How many of the CPUs are at the point. An empty list stands for all. */
size_t level_count_cpus(const struct topology *topology, const struct point *point,
                        const struct cpu_list *cpus);
