#include "base/topology.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_file.h"
#include "base/numbering.h"
#include "base/text.h"

#define NODES_FOLDER "/sys/devices/system/node"

bool online_cpus(struct arena *arena, struct cpu_list *cpus, struct error *error)
{
    const char *online = host_read(arena, CPUS_FOLDER "/online");
    if (online)
        return cpu_list_parse(arena, online, cpus, error);
    error_set(error, "cannot read " CPUS_FOLDER "/online: %s", strerror(errno));
    return errno == ENOENT && error_remedy(error, "mount sysfs");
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

/* Where the kernel knows none, it has no file or says -1. */
static int id_of(struct arena *arena, int cpu, const char *name)
{
    const char *text = host_read(arena, CPUS_FOLDER "/cpu%d/topology/%s", cpu, name);
    uint64_t id = 0;
    return text && text_to_u64(text, &id) && id < INT_MAX ? (int)id : 0;
}

static int by_cpu(const void *left, const void *right)
{
    return ORDER_OF(((const struct seat *)left)->cpu, ((const struct seat *)right)->cpu);
}

static struct seat *find_seat(const struct topology *topology, int cpu)
{
    return topology->count == 0 ? NULL
                                : bsearch(&(struct seat){.cpu = cpu}, topology->seats,
                                          topology->count, sizeof(struct seat), by_cpu);
}

const struct seat *topology_seat(const struct topology *topology, int cpu)
{
    return find_seat(topology, cpu);
}

static void read_nodes(struct arena *arena, const struct topology *topology)
{
    struct strings names = {0};
    host_list(arena, &names, NODES_FOLDER);
    for (size_t i = 0; i < names.count; i++) {
        const char *text = host_read(arena, NODES_FOLDER "/%s/cpulist", names.items[i]);
        struct cpu_list cpus = {0};
        struct error unused;
        uint64_t node = 0;
        if (!text || !text_begins(names.items[i], "node") ||
            !text_to_u64(names.items[i] + strlen("node"), &node) ||
            !cpu_list_parse(arena, text, &cpus, &unused))
            continue;
        for (size_t j = 0; j < cpus.count; j++)
            if (find_seat(topology, cpus.cpus[j]))
                find_seat(topology, cpus.cpus[j])->node = (int)node;
    }
}

/* Some Arm machines number each cluster's cores from 0, which would make several cores one. */
static void make_cores_distinct(struct arena *arena, const struct topology *topology)
{
    struct numbering by_id = {.arena = arena};
    struct numbering by_siblings = {.arena = arena};
    size_t *cores = ARENA_NEW(arena, size_t, topology->count);
    for (size_t i = 0; i < topology->count; i++) {
        const struct seat *seat = &topology->seats[i];
        int id[] = {seat->socket, seat->die, seat->core};
        numbering_add(&by_id, KEY_OF(id));
        cores[i] =
            numbering_add(&by_siblings, key_of_text(domain_key(arena, DOMAIN_CORE, seat->cpu)));
    }
    for (size_t i = 0; by_id.count != by_siblings.count && i < topology->count; i++)
        topology->seats[i].core = (int)cores[i];
}

bool topology_read(struct arena *arena, struct topology *topology, struct error *error)
{
    struct arena scratch = {0};
    struct cpu_list cpus = {0};
    bool is_read = online_cpus(&scratch, &cpus, error);
    for (size_t i = 0; i < cpus.count; i++) {
        int cpu = cpus.cpus[i];
        *ARENA_PUSH(arena, topology->seats, topology->count) =
            (struct seat){cpu, 0, id_of(&scratch, cpu, "physical_package_id"),
                          id_of(&scratch, cpu, "die_id"), id_of(&scratch, cpu, "core_id")};
    }
    read_nodes(&scratch, topology);
    make_cores_distinct(&scratch, topology);
    arena_release(&scratch);
    return is_read;
}
