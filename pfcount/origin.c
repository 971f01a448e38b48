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

/* Slurm gives the script of a batch job the number 0 too, but no step. */
static bool is_batch_shell(const char *variable)
{
    return text_same(variable, "SLURM_PROCID") && number_in(variable) == 0 &&
           number_in("SLURM_STEP_ID") < 0 && number_in("SLURM_STEPID") < 0;
}

struct host origin_host(struct arena *arena)
{
    struct utsname *names = ARENA_NEW(arena, struct utsname, 1);
    uname(names);
    struct host host = {names->nodename, names->release, names->machine, .rank = -1,
                        .rank_count = -1};
    for (size_t i = 0; i < COUNT_OF(launchers) && host.rank < 0; i++) {
        host.rank = is_batch_shell(launchers[i].rank) ? -1 : number_in(launchers[i].rank);
        host.rank_count = host.rank < 0 ? -1 : number_in(launchers[i].size);
    }
    return host;
}

void origin_add_cpu(struct host *host)
{
    const struct cpu_identity *cpu = host_identity();
    host->cpu = cpu->name[0] ? cpu->name : NULL;
    host->cpu_vendor = cpu->vendor[0] ? cpu->vendor : NULL;
    host->cpu_family = cpu->family;
    host->cpu_model = cpu->model;
    host->cpu_count = sysconf(_SC_NPROCESSORS_ONLN);
}
