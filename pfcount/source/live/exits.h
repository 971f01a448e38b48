/*
 * Breaks a launched command's counts down by task. The kernel writes a record of each counter when
 * a task ends, and others when one is born or renamed.
 */
#pragma once

#include "pfcount/perf/ring.h"
#include "pfcount/source/live/readings.h"

struct tasks {
    const struct counters *counters;
    size_t target_count;
    /* One for each counter on the command, then one for each CPU, for births and names. */
    struct ring *rings;
    struct pollfd *fds;
    size_t ring_count;
    size_t counter_count;
    int *own_fds;
    size_t own_fd_count;
    struct task_record *records;
    size_t record_count;
};

/* False on a kernel that leaves out the records of ended tasks, as Linux 6.1 does. */
bool tasks_are_reported(void);

/* Opens the counters on the command, before any other: only those for one CPU can have a ring. */
bool tasks_open(struct tasks *tasks, struct counters *counters, pid_t command, struct error *error);
void tasks_drain(struct tasks *tasks);

/* Returns false if records were lost, so that the first task holds counts of others. */
bool tasks_add_readings(struct tasks *tasks, const struct roster *roster, const char *command_name,
                        struct batch *batch);
void tasks_close(struct tasks *tasks);

const char *task_place(struct arena *arena, const char *name, pid_t pid, pid_t tid);
