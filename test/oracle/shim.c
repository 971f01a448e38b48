/* Preloaded into perf: each hardware event opens, and counts the hash of its encoding. */
#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <sys/types.h>

#include "test/fake/hash.h"

enum {
    MOST_FDS = 4096
};

static struct {
    uint64_t count, format; /* The count is 0 for any other descriptor. */
    long next_member, last_member;
} counters[MOST_FDS];

long syscall(long number, ...)
{
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    va_list list;
    va_start(list, number);
    const struct perf_event_attr *attr = va_arg(list, void *);
    long rest[5];
    for (int i = 0; i < 5; i++)
        rest[i] = va_arg(list, long);
    va_end(list);
    if (number != SYS_perf_event_open || attr->type == PERF_TYPE_SOFTWARE)
        return real(number, attr, rest[0], rest[1], rest[2], rest[3], rest[4]);
    struct perf_event_attr dummy = {PERF_TYPE_SOFTWARE, sizeof dummy, PERF_COUNT_SW_DUMMY,
                                    .read_format = attr->read_format, .exclude_kernel = 1};
    int leader = (int)rest[2];
    long fd = real(number, &dummy, 0, -1, leader, rest[3]);
    if (fd < 0 || fd >= MOST_FDS)
        return -1;
    counters[fd].count = hashed_count(attr);
    counters[fd].format = attr->read_format;
    counters[fd].last_member = fd;
    if (leader >= 0) {
        counters[counters[leader].last_member].next_member = fd;
        counters[leader].last_member = fd;
    }
    return fd;
}

ssize_t read(int fd, void *buffer, size_t size)
{
    ssize_t (*real)(int, void *, size_t) = dlsym(RTLD_NEXT, "read");
    ssize_t got = real(fd, buffer, size);
    if (got <= 0 || fd >= MOST_FDS || counters[fd].count == 0)
        return got;
    uint64_t *words = buffer;
    uint64_t format = counters[fd].format;
    words[1] = words[2] = 1000000000;
    if (!(format & PERF_FORMAT_GROUP)) {
        words[0] = counters[fd].count;
        return got;
    }
    size_t stride = ((size_t)got / sizeof *words - 3) / words[0];
    for (size_t i = 0, member = fd; i < words[0]; i++, member = counters[member].next_member)
        words[3 + i * stride] = counters[member].count;
    return got;
}

int close(int fd)
{
    int (*real)(int) = dlsym(RTLD_NEXT, "close");
    if (fd >= 0 && fd < MOST_FDS)
        counters[fd].count = 0;
    return real(fd);
}
