/*
 * The system calls of a kernel with synthetic PMUs. Time stands still but for one second each time
 * a command ends. With FAKE_FLOWING it is the real time instead, and a second more at each read.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "test/fake/kernel.h"

struct fake fakes[MOST_FDS];

int __real_perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd);
ssize_t __real_read(int fd, void *buffer, size_t size);
int __real_ioctl(int fd, unsigned long action, void *argument);
int __real_close(int fd);
pid_t __real_wait4(pid_t pid, int *status, int options, struct rusage *usage);

bool is_fake(int fd)
{
    return fd >= 0 && fd < MOST_FDS && fakes[fd].is_open;
}

bool is_counting(int fd)
{
    return is_fake(fd) && fakes[fd].is_on && fakes[fakes[fd].leader].is_on;
}

int __wrap_perf_open(struct perf_event_attr *attr, pid_t task, int cpu, int group_fd)
{
    struct fake fake = {*attr, pmu_of(attr, cpu), task, cpu, group_fd, .last_advance = clock_now()};
    bool is_clock = attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY;
    if (!fake.pmu && !is_clock)
        return __real_perf_open(attr, task, cpu, is_fake(group_fd) ? -1 : group_fd);
    errno = driver_refusal(&fake);
    if (errno != 0)
        return -1;
    int fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fd >= MOST_FDS)
        abort();
    fake.leader = is_fake(group_fd) ? group_fd : fd;
    fake.is_open = true;
    fake.is_on = !attr->disabled || attr->enable_on_exec;
    fakes[fd] = fake;
    return fd;
}

static void advance(struct fake *fake, uint64_t time)
{
    unsigned percent = fake->task <= 0 || is_box(fake->pmu) ? 100
                       : fake->pmu                          ? fake->pmu->percent
                                                            : percent_on_cpu(fake->cpu);
    uint64_t running = (uint64_t)llround((double)time * percent / 100 * driver_share(fake));
    fake->count.enabled += time;
    fake->count.running += running;
    if (is_driver(fake->pmu, "gauge"))
        fake->count.raw = rate_of(fake);
    else if (fake->pmu)
        fake->count.raw += (uint64_t)llroundl((long double)rate_of(fake) * running / NS_PER_SECOND);
}

pid_t __wrap_wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    pid_t ended = __real_wait4(pid, status, options, usage);
    for (int fd = 0; ended > 0 && !getenv("FAKE_FLOWING") && fd < MOST_FDS; fd++)
        if (is_counting(fd) && fakes[fd].task != 0)
            advance(&fakes[fd], NS_PER_SECOND);
    return ended;
}

int __wrap_ioctl(int fd, unsigned long action, void *argument)
{
    if (!is_fake(fd))
        return __real_ioctl(fd, action, argument);
    fakes[fd].is_on = action == PERF_EVENT_IOC_ENABLE;
    for (int member = 0; member < MOST_FDS; member++)
        if (fakes[member].leader == fd)
            fakes[member].last_advance = clock_now();
    return 0;
}

/* The first read of a trial, which is on pfcount itself or a CPU, finds that it has begun. */
ssize_t __wrap_read(int fd, void *buffer, size_t size)
{
    if (!is_fake(fd))
        return __real_read(fd, buffer, size);
    struct fake *fake = &fakes[fd];
    uint64_t now = clock_now();
    if (is_counting(fd) && getenv("FAKE_FLOWING"))
        advance(fake, NS_PER_SECOND + now - fake->last_advance);
    else if (is_counting(fd) && fake->count.enabled == 0)
        advance(fake, 1000);
    fake->last_advance = now;
    memcpy(buffer, &fake->count, sizeof(struct count));
    return sizeof(struct count);
}

int __wrap_close(int fd)
{
    if (is_fake(fd))
        fakes[fd].is_open = false;
    return __real_close(fd);
}
