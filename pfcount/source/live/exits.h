/*
 * Breaks a launched command's counts down by task. The kernel writes a record of each counter when
 * a task ends, and others when one is born or renamed.
 */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/perf/ring.h"
#include "pfcount/source/source.h"

struct exits {
    const struct source *source;
    struct ledger *ledger;

    struct meter *meters; /* One for each CPU: only such counters can have a ring. */
    size_t meter_count;
    /* One for each counter of the meters, then one for each CPU, for births and names. */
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
bool exits_are_reported(void);

/* The caller has set `source` and `ledger`. */
bool exits_open(struct exits *exits, struct target command, struct error *error);
void exits_drain(struct exits *exits);

/* Once the command has ended: reads the meters, and gives each task its account. */
bool exits_settle(struct exits *exits, const char *command_name, struct error *error);
void exits_close(struct exits *exits);
