/* The open counters of one run. They are never reused: an old one may follow an old survivor. */
#pragma once

#include "pfcount/perf/perf.h"
#include "pfcount/source/live/cpus.h"
#include "pfcount/source/source.h"

struct counter {
    const struct event *event; /* &dummy_event for a clock. */
    const struct encoding *encoding;
    const struct plan_group *group; /* NULL for a clock. */
    size_t target;
    int fd;
    bool leads;
    bool borrows; /* Its descriptor is an earlier breakpoint's, pointed here for its turns. */
    bool shares;  /* It borrows or lends. */
    /* Where the kernel's time enabled is not the time to scale to: the clocks that give it. */
    size_t first_clock;
    size_t clock_count;
    struct count last_read;
    struct count total;
    struct count at_last_interval;
};

struct counters {
    struct arena *arena;
    const struct source *source;
    const struct plan *plan;
    size_t run;
    size_t turn;
    struct targets targets;
    struct counter *items; /* In the order of their targets. */
    size_t count;
    int open_errno; /* Of the last open that failed. */
};

/* On failure, nothing of this target is left open. */
bool counters_open(struct counters *counters, struct target target, struct error *error);
void counters_close(struct counters *counters);

struct perf_event_attr counter_attr(const struct counters *counters, const struct counter *counter);
bool counter_control(const struct counter *counter, unsigned long action, void *argument,
                     struct error *error);

/* Adds to `total` what was counted since the last reading. */
bool counter_update(struct counter *counter, struct error *error);
bool counters_update(struct counters *counters, struct error *error);

/* Forgets all counts so far. PERF_EVENT_IOC_RESET would keep those of children that have ended. */
bool counters_restart(struct counters *counters, struct error *error);
