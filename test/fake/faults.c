/*
 * With FAULT=CALL:N, pfcount's Nth use of CALL fails, and the file `fault` gets the error's text.
 * The calls are open, read, ioctl, fork, clone, write, perf_open, socketpair and mmap.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pfcount/perf/perf.h"

static bool fails(const char *call, int error_number)
{
    static long uses;
    const char *fault = getenv("FAULT");
    size_t length = strlen(call);
    if (!fault || strncmp(fault, call, length) != 0 || fault[length] != ':' ||
        ++uses != strtol(fault + length + 1, NULL, 10))
        return false;
    int fd = creat("fault", 0666);
    dprintf(fd, "%s\n", strerror(error_number));
    close(fd);
    errno = error_number;
    return true;
}

#define WRAP(type, call, failure, error_number, parameters, arguments)                             \
    type __real_##call parameters;                                                                 \
    type __wrap_##call parameters                                                                  \
    {                                                                                              \
        return fails(#call, error_number) ? (failure) : __real_##call arguments;                   \
    }

WRAP(int, open, -1, ENFILE, (const char *path, int flags, mode_t mode), (path, flags, mode))
WRAP(ssize_t, read, -1, EIO, (int fd, void *buffer, size_t size), (fd, buffer, size))
WRAP(int, ioctl, -1, EIO, (int fd, unsigned long action, void *argument), (fd, action, argument))
WRAP(pid_t, fork, -1, EAGAIN, (void), ())
WRAP(int, clone, -1, EAGAIN, (int (*body)(void *), void *stack, int flags, void *argument),
     (body, stack, flags, argument))
WRAP(ssize_t, write, -1, ENOSPC, (int fd, const void *data, size_t size), (fd, data, size))
WRAP(int, perf_open, -1, ENOMEM, (struct perf_event_attr * attr, pid_t task, int cpu, int group),
     (attr, task, cpu, group))
WRAP(int, socketpair, -1, ENFILE, (int domain, int kind, int protocol, int *ends),
     (domain, kind, protocol, ends))
WRAP(void *, mmap, MAP_FAILED, ENOMEM,
     (void *address, size_t size, int access, int flags, int fd, off_t offset),
     (address, size, access, flags, fd, offset))
