/* Where counters are opened: on tasks, or on whole CPUs. */
#pragma once

#include "pfcount/plan/plan.h"

struct target {
    pid_t task;        /* -1 for a whole CPU. */
    int cpu;           /* -1 for a task. */
    const char *place; /* NULL if it has no row of its own. */
    bool starts_at_exec;
    bool uncore_only;
};

struct targets {
    struct target *items;
    size_t count;
};

/* The time enabled of such a target's counters includes the task's time on other CPUs. */
bool target_is_task_on_one_cpu(const struct target *target);

bool online_cpus(struct arena *arena, struct cpu_list *cpus, struct error *error);

/* The CPUs of --system-wide, and those on which the plan's uncore events must be opened. */
bool targets_of_cpus(struct arena *arena, const struct request *request, const struct plan *plan,
                     struct targets *targets, struct error *error);
