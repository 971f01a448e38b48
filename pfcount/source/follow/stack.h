/* Tells a thread's own stack from a coroutine's, on which a call may be parked and resumed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct own_stack {
    uint64_t top;       /* Where the task started, or 0 if that was not seen. */
    uint64_t low, high; /* What is known to be a part of it. */
};

/* For a stopped task. */
bool own_stack_has(struct own_stack *stack, pid_t process, pid_t task, uint64_t sp);
