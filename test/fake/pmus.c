/*
 * Synthetic PMUs behind perf_open, for what no guest can show. test/fake/sysroot describes them.
 * Time stands still but for one second each time a command ends.
 *
 * Uncore: Xeon E5-2600 CBo boxes with the real driver's rules. Each box sees 1,000,000 inserts of
 * opcode 0x194 and 3,000,000 of 0x19c a second, times one more than its socket's number; with
 * FAKE_SKEW, box 0 sees ten times as many.
 * Core: four counters, of which the watchdog holds one. A task spends 70% of its time on CPU 0, a
 * big core, and the rest on CPU 1, a small one. An event counts 1,000 a second on the first and 100
 * on the second, times one more than its code.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "pfcount/perf/perf.h"

enum {
    MOST_FDS = 1024,
    BIG_CORE = 4,
    SMALL_CORE = 10,
    FIRST_BOX = 20,
    CPUS_PER_SOCKET = 8,
    CORE_COUNTERS = 4,
    TOR_INSERTS = 0x35,
    TOR_COUNTERS = 2,
};

struct fake {
    struct perf_event_attr attr;
    struct count count;
    uint32_t pmu;
    int cpu;
    int leader;
    bool is_open;
    bool is_on;
    bool is_on_command;
};

static struct fake fakes[MOST_FDS];

int __real_perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd);
ssize_t __real_read(int fd, void *buffer, size_t size);
int __real_ioctl(int fd, unsigned long action, void *argument);
int __real_close(int fd);
pid_t __real_wait4(pid_t pid, int *status, int options, struct rusage *usage);

static bool is_fake(int fd)
{
    return fd >= 0 && fd < MOST_FDS && fakes[fd].is_open;
}

static bool is_box(const struct fake *fake)
{
    return fake->pmu >= FIRST_BOX;
}

static uint64_t opcode_of(const struct fake *fake)
{
    return fake->attr.config1 >> 23 & 0x1ff;
}

static int group_size(int leader)
{
    int size = 0;
    for (int fd = 0; fd < MOST_FDS; fd++)
        size += is_fake(fd) && fakes[fd].leader == leader;
    return size;
}

static bool may_join(const struct fake *fake, int leader)
{
    if (!is_fake(leader) || fakes[leader].pmu != fake->pmu)
        return false;
    if (!is_box(fake))
        return group_size(leader) < CORE_COUNTERS;
    int on_first_counters = (fake->attr.config & 0xff) == TOR_INSERTS;
    for (int fd = 0; fd < MOST_FDS; fd++) {
        if (!is_fake(fd) || fakes[fd].leader != leader)
            continue;
        if (opcode_of(fake) && opcode_of(&fakes[fd]) && opcode_of(fake) != opcode_of(&fakes[fd]))
            return false;
        on_first_counters += (fakes[fd].attr.config & 0xff) == TOR_INSERTS;
    }
    return on_first_counters <= TOR_COUNTERS;
}

static uint32_t pmu_of(const struct perf_event_attr *attr)
{
    if (attr->type != PERF_TYPE_HARDWARE)
        return attr->type;
    return attr->config >> 32 ? (uint32_t)(attr->config >> 32) : BIG_CORE;
}

int __wrap_perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd)
{
    struct fake fake = {*attr, {0}, pmu_of(attr), cpu, group_fd, true, !attr->disabled, task != 0};
    bool is_clock = attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY;
    if (fake.pmu != BIG_CORE && fake.pmu != SMALL_CORE && !is_box(&fake) && !is_clock)
        return __real_perf_open(attr, task, cpu, group_fd);
    bool filters_levels = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;
    if ((is_box(&fake) && (task >= 0 || filters_levels)) ||
        (group_fd >= 0 && !may_join(&fake, group_fd))) {
        errno = EINVAL;
        return -1;
    }
    int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fd >= MOST_FDS)
        abort();
    fake.leader = group_fd >= 0 ? group_fd : fd;
    fake.is_on |= attr->enable_on_exec;
    fakes[fd] = fake;
    return fd;
}

static bool is_counting(int fd)
{
    return is_fake(fd) && fakes[fd].is_on && fakes[fakes[fd].leader].is_on;
}

static bool gets_counters(int fd)
{
    return is_box(&fakes[fd]) || group_size(fakes[fd].leader) < CORE_COUNTERS;
}

/* Events of one box that need different opcodes are multiplexed. */
static bool shares_filter(const struct fake *fake)
{
    for (int fd = 0; fd < MOST_FDS; fd++)
        if (is_counting(fd) && fakes[fd].pmu == fake->pmu &&
            fakes[fd].cpu / CPUS_PER_SOCKET == fake->cpu / CPUS_PER_SOCKET &&
            opcode_of(&fakes[fd]) && opcode_of(fake) && opcode_of(&fakes[fd]) != opcode_of(fake))
            return true;
    return false;
}

static void run_box(struct fake *fake)
{
    uint64_t rate = opcode_of(fake) == 0x19c ? 3000000 : 1000000;
    rate *= (uint64_t)(fake->cpu / CPUS_PER_SOCKET + 1);
    rate *= fake->pmu == FIRST_BOX && getenv("FAKE_SKEW") ? 10 : 1;
    uint64_t turns = shares_filter(fake) ? 2 : 1;
    fake->count.raw += rate / turns;
    fake->count.running += NS_PER_SECOND / turns;
}

static void run_core(struct fake *fake)
{
    bool is_clock = fake->pmu == PERF_TYPE_SOFTWARE;
    bool is_big = is_clock ? fake->cpu == 0 : fake->pmu == BIG_CORE;
    uint64_t percent = is_clock && fake->cpu < 0 ? 100 : is_big ? 70 : 30;
    fake->count.raw += (is_big ? 10 : 1) * percent * ((fake->attr.config & 0xff) + 1);
    fake->count.running += NS_PER_SECOND / 100 * percent;
}

pid_t __wrap_wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    pid_t ended = __real_wait4(pid, status, options, usage);
    for (int fd = 0; ended > 0 && fd < MOST_FDS; fd++) {
        if (!is_counting(fd) || !fakes[fd].is_on_command)
            continue;
        fakes[fd].count.enabled += NS_PER_SECOND;
        if (gets_counters(fd))
            (is_box(&fakes[fd]) ? run_box : run_core)(&fakes[fd]);
    }
    return ended;
}

int __wrap_ioctl(int fd, unsigned long action, void *argument)
{
    if (!is_fake(fd))
        return __real_ioctl(fd, action, argument);
    fakes[fd].is_on = action == PERF_EVENT_IOC_ENABLE;
    fakes[fd].count.enabled++;
    fakes[fd].count.running += gets_counters(fd);
    return 0;
}

ssize_t __wrap_read(int fd, void *buffer, size_t size)
{
    if (!is_fake(fd))
        return __real_read(fd, buffer, size);
    memcpy(buffer, &fakes[fd].count, sizeof(struct count));
    return sizeof(struct count);
}

int __wrap_close(int fd)
{
    if (is_fake(fd))
        fakes[fd].is_open = false;
    return __real_close(fd);
}
