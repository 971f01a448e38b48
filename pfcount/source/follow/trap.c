#include "pfcount/source/follow/trap.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "pfcount/perf/diagnosis.h"
#include "pfcount/perf/perf.h"

struct trap_record {
    struct perf_event_header header;
    uint64_t abi;
    uint64_t registers[sizeof(struct hit) / sizeof(uint64_t)];
};

static struct perf_event_attr trap_attr(struct spot spot)
{
    return (struct perf_event_attr){
        .type = PERF_TYPE_BREAKPOINT,
        .size = sizeof(struct perf_event_attr),
        .bp_type = spot.data_length ? HW_BREAKPOINT_RW : HW_BREAKPOINT_X,
        .bp_addr = spot.address,
        .bp_len = spot.data_length ? spot.data_length : sizeof(long),
        .sample_period = 1,
        .sample_type = PERF_SAMPLE_REGS_USER,
        .sample_regs_user = machine_sampled_registers(),
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
}

static bool explain_refusal(pid_t task, struct error *error)
{
    struct event event = dummy_event;
    event.kind = EVENT_BREAKPOINT;
    bool out_of_slots = errno == ENOSPC;
    diagnose_open(&event, task, errno, error);
    if (out_of_slots)
        error_remedy(error, TRAP_SLOT_REMEDY);
    return error_context(error, "cannot set a trap");
}

static bool stop_task_on_hit(int fd, pid_t task, struct error *error)
{
    struct f_owner_ex owner = {F_OWNER_TID, task};
    if (fcntl(fd, F_SETOWN_EX, &owner) == 0 && fcntl(fd, F_SETSIG, SIGSTOP) == 0 &&
        fcntl(fd, F_SETFL, O_ASYNC) == 0)
        return true;
    return error_set(error, "cannot set a trap: %s", strerror(errno));
}

/* It starts disabled, for the task may be running. */
static bool trap_open(struct trap *trap, pid_t task, struct spot spot, struct error *error)
{
    struct perf_event_attr attr = trap_attr(spot);
    attr.disabled = 1;
    trap->fd = perf_open_raising(&attr, task, -1, -1);
    if (trap->fd < 0)
        return explain_refusal(task, error);
    if (stop_task_on_hit(trap->fd, task, error) && ring_map(&trap->ring, trap->fd, 1, error))
        return true;
    close(trap->fd);
    return false;
}

bool trap_arm(struct trap *trap, pid_t task, struct spot spot, struct error *error)
{
    if (trap->armed && trap->spot.address == spot.address &&
        trap->spot.data_length == spot.data_length)
        return true;
    if (!trap->ring.header && !trap_open(trap, task, spot, error))
        return false;
    struct perf_event_attr attr = trap_attr(spot);
    if (ioctl(trap->fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr) != 0)
        return explain_refusal(task, error);
    trap->spot = spot;
    trap->armed = true;
    return true;
}

void trap_disarm(struct trap *trap)
{
    if (trap->armed)
        ioctl(trap->fd, PERF_EVENT_IOC_DISABLE, 0);
    trap->armed = false;
}

void trap_close(struct trap *trap)
{
    if (trap->ring.header)
        close(trap->fd);
    ring_unmap(&trap->ring);
    *trap = (struct trap){0};
}

size_t trap_take_hits(struct trap *trap, struct hit *first)
{
    size_t count = 0;
    struct trap_record sample;
    while (trap->ring.header && ring_next(&trap->ring, &sample, sizeof sample))
        if (sample.header.type == PERF_RECORD_SAMPLE && count++ == 0)
            *first = machine_hit(sample.registers);
    return count;
}

bool trap_sent(const siginfo_t *signal)
{
    return signal->si_signo == SIGSTOP && signal->si_code >= POLL_IN && signal->si_code <= POLL_HUP;
}
