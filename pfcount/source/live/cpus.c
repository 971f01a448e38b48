#include "pfcount/source/live/cpus.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"
#include "base/limits.h"

#define CPUS "/sys/devices/system/cpu"

bool online_cpus(struct arena *arena, struct cpu_list *cpus, struct error *error)
{
    const char *online = host_read(arena, CPUS "/online");
    if (online)
        return cpu_list_parse(arena, online, cpus, error);
    error_set(error, "cannot read " CPUS "/online: %s", strerror(errno));
    return error_remedy(error, "mount sysfs");
}

static bool counted_cpus(struct arena *arena, const struct scope *scope, struct cpu_list *cpus,
                         struct error *error)
{
    if (!online_cpus(arena, cpus, error))
        return false;
    for (size_t i = 0; i < scope->cpus.count; i++) {
        if (!cpu_list_has(cpus, scope->cpus.cpus[i])) {
            error_set(error, "--cpu-list: CPU %d is not online", scope->cpus.cpus[i]);
            return error_remedy(error, "choose among %s", host_read(arena, CPUS "/online"));
        }
    }
    if (scope->cpus.count > 0)
        *cpus = scope->cpus;
    return true;
}

static long socket_of(struct arena *arena, int cpu)
{
    const char *number = host_read(arena, CPUS "/cpu%d/topology/physical_package_id", cpu);
    return number ? strtol(number, NULL, 10) : 0;
}

/* A CPU of a cpumask stands for the listed CPUs of its socket, unless one of those is in the mask.
 */
static bool stands_for_listed(struct arena *arena, int cpu, const struct cpu_list *mask,
                              const struct cpu_list *listed)
{
    if (listed->count == 0 || cpu_list_has(listed, cpu))
        return true;
    long socket = socket_of(arena, cpu);
    bool needed = false;
    for (size_t i = 0; i < listed->count; i++) {
        if (socket_of(arena, listed->cpus[i]) != socket)
            continue;
        if (cpu_list_has(mask, listed->cpus[i]))
            return false;
        needed = true;
    }
    return needed;
}

static bool *mark_uncore_cpus(struct arena *arena, const struct scope *scope,
                              const struct plan *plan)
{
    bool *marked = NULL;
    for (size_t i = 0; i < plan->group_count; i++) {
        const struct event *event = plan->groups[i].members.items[0];
        for (size_t box = 0; event->kind == EVENT_UNCORE && box < event->encoding_count; box++) {
            const struct cpu_list *mask = &event->encodings[box].cpus;
            marked = marked ? marked : ARENA_NEW(arena, bool, MAX_CPUS);
            for (const int *cpu = mask->cpus; cpu < mask->cpus + mask->count; cpu++)
                marked[*cpu] = marked[*cpu] || stands_for_listed(arena, *cpu, mask, &scope->cpus);
        }
    }
    return marked;
}

bool targets_of_cpus(struct arena *arena, const struct scope *scope, const struct plan *plan,
                     struct targets *targets, struct error *error)
{
    struct cpu_list cpus = {0};
    if (scope->target == TARGET_CPUS && !counted_cpus(arena, scope, &cpus, error))
        return false;
    const bool *for_uncore = mark_uncore_cpus(arena, scope, plan);
    for (int cpu = 0; (for_uncore || cpus.count > 0) && cpu < MAX_CPUS; cpu++) {
        bool is_counted = cpu_list_has(&cpus, cpu);
        if (is_counted || (for_uncore && for_uncore[cpu]))
            *ARENA_PUSH(arena, targets->items, targets->count) = (struct target){
                .task = -1,
                .cpu = cpu,
                .uncore_only = !is_counted,
            };
    }
    return true;
}
