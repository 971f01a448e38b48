/* Opens counters on every thread of running processes. */
#pragma once

#include "pfcount/perf/meter.h"

struct attachment {
    struct pollfd *exits; /* One for each process; readable once it has ended. */
    pid_t *pids;
    size_t count;
    bool missed_threads; /* Threads were born all through the attach, and some may be uncounted. */
};

/* Call before any other target is opened. */
bool attach(struct attachment *attachment, struct counters *counters, struct error *error);
bool attachment_has_ended(struct attachment *attachment);
void attachment_close(struct attachment *attachment);
