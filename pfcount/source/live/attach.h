/* Opens a meter on every thread of running processes. */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/live/exec_watch.h"
#include "pfcount/source/source.h"

struct attachment {
    const struct source *source;
    struct ledger *ledger;

    struct pollfd *exits; /* One for each process; readable once it has ended. */
    pid_t *pids;
    struct exec_watch *watches;
    size_t count;
    struct arena arena; /* Of one attempt. */
    struct meter *meters;
    size_t meter_count;
};

/* The caller has set `source` and `ledger`, which has no other account yet. */
bool attach(struct attachment *attachment, struct error *error);
bool attachment_has_ended(struct attachment *attachment);
/* At the end: marks the counts if a process has lost its counters at an exec. */
void attachment_check(struct attachment *attachment);
void attachment_close(struct attachment *attachment);
