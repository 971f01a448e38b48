/* Alone in its file, because the linker can wrap only calls between files. */
#include <sys/syscall.h>
#include <unistd.h>

#include "pfcount/perf/perf.h"

int perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd)
{
    return (int)syscall(SYS_perf_event_open, attr, task, cpu, group_fd, PERF_FLAG_FD_CLOEXEC);
}

int perf_open_cgroup(struct perf_event_attr *attr, int cgroup_fd, int cpu, int group_fd)
{
    return (int)syscall(SYS_perf_event_open, attr, cgroup_fd, cpu, group_fd,
                        PERF_FLAG_FD_CLOEXEC | PERF_FLAG_PID_CGROUP);
}
