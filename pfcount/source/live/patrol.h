/* One run's meters on whole CPUs and cgroups, and the watch for those that come or go meanwhile. */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/source.h"

struct post;

struct patrol {
    const struct source *source;
    struct ledger *ledger;
    struct post *posts; /* For each of the targets. */
    size_t post_count;
    int *cgroup_fds; /* -1 once it is removed. */
    size_t cgroup_count;
    const char *online; /* The CPUs, when it began; NULL unless all are counted. */
};

/* The caller has set the first two members. */
bool patrol_open(struct patrol *patrol, struct error *error);
/* After the meters are read: marks the accounts that have lost work since. */
void patrol_check(struct patrol *patrol);
/* At the end: tells of the cgroups that a pattern has come to match. */
void patrol_finish(struct patrol *patrol);
/* The ledger closes the meters. */
void patrol_close(struct patrol *patrol);
