/* Opens a meter on every thread of running processes, or has each followed. */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/follow/follower.h"
#include "pfcount/source/live/exec_watch.h"
#include "pfcount/source/source.h"

struct attachment {
    const struct source *source;
    struct ledger *ledger;
    struct landmarks *landmarks;
    struct follower *follower; /* NULL unless the threads are to be followed. */

    struct pollfd *exits; /* One for each process; readable once it has ended. */
    pid_t *pids;
    struct exec_watch *watches;
    struct image **images;
    size_t count;
    struct arena arena; /* Of one attempt. */
    struct meter *meters;
    int *exec_clocks; /* For each meter, where it watches symbols: runs only after an exec. */
    size_t meter_count;
};

/* The caller has set the members up to `follower`. */
bool attach(struct attachment *attachment, struct error *error);
bool attachment_has_ended(struct attachment *attachment);
/* At the end: marks the counts if a process has lost its counters or its symbols. */
void attachment_check(struct attachment *attachment);
void attachment_close(struct attachment *attachment);
