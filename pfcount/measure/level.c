#include "pfcount/measure/level.h"

const char *level_name(axis_set level)
{
    enum axis finest = AXIS_CORE;
    while (finest > AXIS_NODE && !(level & AXIS_BIT(finest)))
        finest--;
    return axes[finest].name;
}

axis_set level_of_point(const struct point *point)
{
    axis_set level = 0;
    for (enum axis axis = AXIS_NODE; axis <= AXIS_CORE; axis++)
        level |= point->at[axis] ? AXIS_BIT(axis) : 0;
    return level;
}

static struct point seated(struct point point, const struct seat *seat, axis_set level)
{
    const int numbers[] = {[AXIS_NODE] = seat->node,
                           [AXIS_SOCKET] = seat->socket,
                           [AXIS_DIE] = seat->die,
                           [AXIS_CORE] = seat->core,
                           [AXIS_CPU] = seat->cpu};
    for (enum axis axis = AXIS_NODE; axis <= AXIS_CPU; axis++)
        point.at[axis] = level & AXIS_BIT(axis) ? coordinate_of((size_t)numbers[axis]) : 0;
    return point;
}

static bool holds(const struct point *point, const struct seat *seat)
{
    struct point own = seated(*point, seat, level_of_point(point));
    return points_agree(point, &own, TOPOLOGY_AXES);
}

static struct point raise_if_within(const struct topology *topology, struct point point,
                                    axis_set level)
{
    struct point raised = point;
    bool is_first = true;
    for (size_t i = 0; i < topology->count; i++) {
        const struct seat *seat = &topology->seats[i];
        if (!holds(&point, seat))
            continue;
        if (!is_first && !holds(&raised, seat))
            return point;
        raised = seated(point, seat, level);
        is_first = false;
    }
    return raised;
}

struct point level_raise(const struct topology *topology, struct point point, enum extent extent,
                         axis_set level)
{
    if (!level || !point_has(&point, MACHINE_AXES))
        return point;
    if (!point.at[AXIS_CPU])
        return raise_if_within(topology, point, level);
    const struct seat *seat = topology_seat(topology, (int)point_number(&point, AXIS_CPU));
    if (!seat)
        return point;
    if (extent <= EXTENT_CORE || (extent == EXTENT_CACHE && level != LEVEL_OF_CORES))
        return seated(point, seat, level);
    return raise_if_within(
        topology, seated(point, seat, extent == EXTENT_SOCKET ? LEVEL_OF_SOCKETS : LEVEL_OF_DIES),
        level);
}

size_t level_count_cpus(const struct topology *topology, const struct point *point,
                        const struct cpu_list *cpus)
{
    size_t count = 0;
    for (size_t i = 0; i < topology->count; i++)
        count += holds(point, &topology->seats[i]) &&
                 (cpus->count == 0 || cpu_list_has(cpus, topology->seats[i].cpu));
    return count;
}
