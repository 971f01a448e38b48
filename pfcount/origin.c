#include "pfcount/origin.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/text.h"
#include "libevents/host_model.h"

/* MPI's come first: under mpirun in a Slurm job, Slurm's describe the daemon of the node. */
static const struct {
    const char *rank;
    const char *size;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_NTASKS"},
    {"PMIX_RANK", "PMIX_SIZE"},
};

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    uint64_t number = 0;
    return text && text_to_u64(text, &number) && number <= INT_MAX ? (long)number : -1;
}

struct host origin_host(struct arena *arena)
{
    struct utsname *names = ARENA_NEW(arena, struct utsname, 1);
    uname(names);
    struct host host = {names->nodename, names->release, names->machine, NULL, 0, -1, -1};
    for (size_t i = 0; i < COUNT_OF(launchers) && host.rank < 0; i++) {
        host.rank = number_in(launchers[i].rank);
        host.rank_count = host.rank < 0 ? -1 : number_in(launchers[i].size);
    }
    return host;
}

void origin_add_cpu(struct host *host)
{
    const char *name = host_identity()->name;
    host->cpu = name[0] ? name : NULL;
    host->cpu_count = sysconf(_SC_NPROCESSORS_ONLN);
}
