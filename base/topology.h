/* Which CPUs share a core, a cache, a die or a socket. */
#pragma once

#include "base/cpu_list.h"

#define CPUS_FOLDER "/sys/devices/system/cpu"

/* From the widest to the narrowest. */
enum domain {
    DOMAIN_SOCKET,
    DOMAIN_DIE,
    DOMAIN_LAST_CACHE,
    DOMAIN_CLUSTER,
    DOMAIN_CORE,
    DOMAIN_CPU,
};

bool online_cpus(struct arena *arena, struct cpu_list *cpus, struct error *error);

/* The same for the CPUs of one domain. Where the kernel knows no such domain, that of the next
 * wider. */
const char *domain_key(struct arena *arena, enum domain domain, int cpu);

/* How many different domains the CPUs are in. */
size_t domain_count(enum domain domain, const struct cpu_list *cpus);

/* Where one CPU is, by the kernel's numbers. A die's is within its socket, a core's within its die.
 */
struct seat {
    int cpu, node, socket, die, core;
};

/* By ascending CPU. */
struct topology {
    struct seat *seats;
    size_t count;
};

/* Of the CPUs that are online. */
bool topology_read(struct arena *arena, struct topology *topology, struct error *error);
/* NULL if it has no such CPU. */
const struct seat *topology_seat(const struct topology *topology, int cpu);
