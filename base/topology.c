#include "base/topology.h"

#include <errno.h>
#include <string.h>

#include "base/host_file.h"
#include "base/numbering.h"

bool online_cpus(struct arena *arena, struct cpu_list *cpus, struct error *error)
{
    const char *online = host_read(arena, CPUS_FOLDER "/online");
    if (online)
        return cpu_list_parse(arena, online, cpus, error);
    error_set(error, "cannot read " CPUS_FOLDER "/online: %s", strerror(errno));
    return error_remedy(error, "mount sysfs");
}

const char *domain_key(struct arena *arena, enum domain domain, int cpu)
{
    static const char *const files[DOMAIN_CPU + 1] = {
        [DOMAIN_SOCKET] = "topology/physical_package_id",
        [DOMAIN_DIE] = "topology/die_cpus_list",
        [DOMAIN_LAST_CACHE] = "cache/index3/shared_cpu_list",
        [DOMAIN_CLUSTER] = "topology/cluster_cpus_list",
        [DOMAIN_CORE] = "topology/thread_siblings_list",
    };
    if (domain >= DOMAIN_CPU)
        return arena_printf(arena, "%d", cpu);
    const char *key = host_read(arena, CPUS_FOLDER "/cpu%d/%s", cpu, files[domain]);
    if (key || domain == DOMAIN_SOCKET)
        return key ? key : "";
    return domain_key(arena, domain == DOMAIN_CORE ? DOMAIN_CPU : domain - 1, cpu);
}

size_t domain_count(enum domain domain, const struct cpu_list *cpus)
{
    struct arena scratch = {0};
    struct numbering keys = {.arena = &scratch};
    for (size_t i = 0; i < cpus->count; i++)
        numbering_add(&keys, key_of_text(domain_key(&scratch, domain, cpus->cpus[i])));
    arena_release(&scratch);
    return keys.count;
}
