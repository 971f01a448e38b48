#include "pfcount/perf/perf.h"

#include <errno.h>
#include <unistd.h>

#include "base/file_limit.h"

static struct encoding dummy_encoding = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY};

const struct event dummy_event = {
    .name = "dummy",
    .kind = EVENT_SOFTWARE,
    .encodings = &dummy_encoding,
    .encoding_count = 1,
    .levels = LEVEL_USER,
};

int perf_open_raising(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd)
{
    int fd = perf_open(attr, task, cpu, group_fd);
    if (fd < 0 && errno == EMFILE && file_limit_raise())
        return perf_open(attr, task, cpu, group_fd);
    return fd;
}

struct perf_event_attr perf_attr(const struct event *event, const struct encoding *encoding)
{
    return (struct perf_event_attr){
        .size = sizeof(struct perf_event_attr),
        .type = encoding->type,
        .config = encoding->config,
        .config1 = encoding->config1,
        .config2 = encoding->config2,
        .bp_type = encoding->breakpoint_type,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_user = !(event->levels & LEVEL_USER),
        .exclude_kernel = !(event->levels & LEVEL_KERNEL),
        .exclude_hv = !(event->levels & LEVEL_HYPERVISOR),
        .exclude_guest = event->exclude_guest || event->is_host_only,
        .exclude_host = event->exclude_host,
    };
}

/* Counters are read one by one: a group read of inherited ones fails while tasks fork. */
bool perf_read(int fd, struct count *count)
{
    ssize_t got = read(fd, count, sizeof *count);
    if (got >= 0 && got != sizeof *count)
        errno = ENODATA;
    return got == sizeof *count;
}
