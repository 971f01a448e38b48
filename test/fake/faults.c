/*
 * With FAULT=CALL:N, pfcount's Nth use of CALL fails, and the file `fault` gets the error's text.
 * FAULT=open=END fails every open of a path that ends so. The calls are those that are wrapped
 * here.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "pfcount/perf/perf.h"

static bool inject(int error_number)
{
    int fd = creat("fault", 0666);
    dprintf(fd, "%s\n", strerror(error_number));
    close(fd);
    errno = error_number;
    return true;
}

/* What follows the call's name and this sign in FAULT; or NULL. */
static const char *fault_of(const char *call, char sign)
{
    const char *fault = getenv("FAULT");
    size_t length = strlen(call);
    return fault && strncmp(fault, call, length) == 0 && fault[length] == sign ? fault + length + 1
                                                                               : NULL;
}

static bool fails(const char *call, int error_number)
{
    static long uses;
    const char *number = fault_of(call, ':');
    return number && ++uses == strtol(number, NULL, 10) && inject(error_number);
}

int __real_open(const char *path, int flags, mode_t mode);
int __wrap_open(const char *path, int flags, mode_t mode)
{
    const char *end = fault_of("open", '=');
    bool is_named =
        end && strlen(end) <= strlen(path) && strcmp(strchr(path, '\0') - strlen(end), end) == 0;
    return (is_named && inject(ENFILE)) || fails("open", ENFILE) ? -1
                                                                 : __real_open(path, flags, mode);
}

#define WRAP(type, call, failure, error_number, parameters, arguments)                             \
    type __real_##call parameters;                                                                 \
    type __wrap_##call parameters                                                                  \
    {                                                                                              \
        return fails(#call, error_number) ? (failure) : __real_##call arguments;                   \
    }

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
WRAP(int, perf_open_cgroup, -1, ENOMEM, (struct perf_event_attr * attr, int fd, int cpu, int group),
     (attr, fd, cpu, group))
WRAP(int, memfd_create, -1, ENFILE, (const char *name, unsigned flags), (name, flags))
WRAP(int, ftruncate, -1, EFBIG, (int fd, off_t size), (fd, size))
WRAP(ssize_t, sendfile, -1, ENOMEM, (int to, int from, off_t *offset, size_t size),
     (to, from, offset, size))
WRAP(int, mkostemp, -1, ENOSPC, (char *name, int flags), (name, flags))
WRAP(int, fsync, -1, EIO, (int fd), (fd))
WRAP(int, rename, -1, EIO, (const char *from, const char *to), (from, to))
WRAP(FILE *, fopen, NULL, ENFILE, (const char *path, const char *mode), (path, mode))
WRAP(int, pipe2, -1, ENFILE, (int *ends, int flags), (ends, flags))
WRAP(int, signalfd, -1, ENFILE, (int fd, const sigset_t *signals, int flags), (fd, signals, flags))
WRAP(ssize_t, sendmsg, -1, ENOBUFS, (int fd, const struct msghdr *message, int flags),
     (fd, message, flags))
WRAP(ssize_t, recvmsg, -1, ENOMEM, (int fd, struct msghdr *message, int flags),
     (fd, message, flags))
