/* The tasks that the kernel's records tell of, with their names and counts. */
#pragma once

#include "pfcount/perf/perf.h"
#include "pfcount/source/live/exec_watch.h"

struct task_record {
    uint64_t time;
    uint16_t type;
    bool is_exec;
    uint32_t pid, tid;
    uint32_t parent_or_counter;
    union {
        struct count count;
        char name[TASK_NAME_SIZE];
    };
};

struct census_task {
    uint32_t pid, tid;
    char name[TASK_NAME_SIZE];
    struct count *counts;
    bool is_loading; /* Its latest record is that of an exec. */
    bool is_cut_off;
};

struct census {
    struct arena *arena;
    size_t counter_count;
    struct census_task *tasks;
    size_t count;
    uint32_t *latest; /* For each tid, which the kernel reuses: its task's index plus one. */
};

/* The caller has set `arena` and `counter_count`. It sorts the records, and task 0 is `first`. */
void census_take(struct census *census, uint32_t first, const char *name,
                 struct task_record *records, size_t count);
