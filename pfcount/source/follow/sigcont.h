/*
 * The kernel drops a pending SIGCONT when SIGSTOP is sent, a trap's included. These tell when a
 * handler would miss one, so that it can be sent again. With several threads that cannot be known,
 * for another may have taken it.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* For a process of one thread, stopped to report a SIGCONT: whether a handler has yet to get it. */
bool sigcont_is_awaited(pid_t process);

/* Sends it again, unless a stop signal of the program's own has rightly dropped it. */
void sigcont_repeat(pid_t process);
