/* The state of live_source between runs. */
#pragma once

#include "pfcount/source/follow/guard.h"
#include "pfcount/source/follow/landmark.h"
#include "pfcount/source/live/cgroups.h"
#include "pfcount/source/live/cpus.h"
#include "pfcount/source/live/roster.h"

/* How the counters get to the tasks. */
enum reach {
    REACH_NONE,    /* They are on whole CPUs, or on running processes. */
    REACH_INHERIT, /* The kernel hands them down, and sums them. */
    REACH_EXITS,   /* It also reports each task's share when that ends. */
    REACH_SYMBOLS, /* Inherited, but pfcount follows the tasks to open those at symbols. */
    REACH_MARKERS, /* Each thread opens them itself, at its first marker. */
    REACH_FOLLOW,  /* pfcount follows the tasks, and opens all counters on each. */
};

struct live {
    struct roster roster;
    struct plan plan;
    struct metric_inputs *inputs; /* For each of the source's metrics. */
    bool counts_cpus;
    struct cpu_list counted_cpus;
    struct cgroups cgroups;
    struct targets cpus;
    enum reach reach;
    struct landmarks landmarks;
    size_t function_sets; /* Each has the plan's runs to itself. */
    bool fits_one_group;  /* The events of the core do, for the markers. */
    struct guard guard;
    int keep_warm_fd;
};

/* Of a live_source that is open. */
struct live *live_state(const struct source *source);

bool live_follows_tasks(const struct live *live);
size_t live_run_count(const struct live *live);

/* Sets up each run of the plan as far as the release of the command, and takes it down again. */
bool live_rehearse(const struct source *source, struct error *error);
