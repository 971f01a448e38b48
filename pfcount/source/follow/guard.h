/*
 * If pfcount is killed while a trap's SIGSTOP is on its way, the program would stay stopped. The
 * guard is a small process that outlives pfcount by a moment, to send SIGCONT.
 */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* A zeroed guard has not started. */
struct guard {
    pid_t pid;
    unsigned char *covered; /* A bit for each pid, in shared memory. */
};

bool guard_start(struct guard *guard, struct error *error);
void guard_cover(struct guard *guard, pid_t process, bool covered);
void guard_stop(struct guard *guard);
