/* From the paths and patterns of -G to cgroups. */
#pragma once

#include "base/error.h"
#include "base/strings.h"

struct cgroups {
    const char *mount;    /* Of the hierarchy that has perf_event. */
    struct strings paths; /* Each once, as /proc/PID/cgroup shows it. */
    bool has_patterns;
};

/* Fails if a path or pattern names none. */
bool cgroups_find(struct arena *arena, struct strings typed, struct cgroups *cgroups,
                  struct error *error);
/* Leaves out those that lie inside another of them. */
void cgroups_keep_outermost(struct cgroups *cgroups);
/* Its folder; -1 with the error set. */
int cgroup_open(const struct cgroups *cgroups, size_t index, struct error *error);
bool cgroup_is_removed(int fd);
