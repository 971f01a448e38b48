/*
 * The kernel takes the counters off a task at a privileged exec, and says only that the task has
 * ended. But it says so right after the exec's change of name, before any code is mapped.
 */
#pragma once

#include <sys/types.h>

#include "base/notes.h"
#include "pfcount/perf/ring.h"

enum {
    TASK_NAME_SIZE = 16
};

/* Keeps the latest of those records for one task. Zeroed, it has seen nothing. */
struct exec_watch {
    struct ring ring;
};

/* A watch that cannot be had stays zeroed, with errno set. */
bool exec_watch_open(struct exec_watch *watch, pid_t task);
/* Why the task's counts are partial, or NULL; it adds a note too. */
const char *exec_watch_finding(const struct exec_watch *watch, struct notes *notes);
void exec_watch_close(struct exec_watch *watch);

/* The same, for a caller that has seen those records itself. */
const char *privileged_exec_found(struct notes *notes, const char *name);
