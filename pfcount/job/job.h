/* What a command line will do. It is settled in one step, and read-only from then on. */
#pragma once

#include "arch/cpu_model.h"
#include "libevents/event_list.h"
#include "pfcount/job/command.h"
#include "pfcount/job/output_spec.h"
#include "pfcount/measure/outcome.h"
#include "pfcount/measure/point.h"
#include "pfcount/measure/scope.h"
#include "pfcount/metric/metric.h"
#include "pfcount/metric/setting.h"

enum mode {
    MODE_COUNT,
    MODE_PLAN,
    MODE_REPORT,
    MODE_HISTORY,
    MODE_EVENT_INFO,
    MODE_LIST,
    MODE_LONG_LIST,
    MODE_HOST_INFO,
    MODE_IMPORT,
    MODE_SELF_TEST,
    MODE_HELP,
    MODE_VERSION,
};

enum source_kind {
    SOURCE_LIVE,
    SOURCE_SIMULATE,
    SOURCE_REPLAY,
    SOURCE_TRACE,
};

/* What to measure. With no event and no metric, the source picks its defaults. */
struct selection {
    struct event_specs events;
    size_t list_count; /* Of -e. */
    struct metrics metrics;
    struct strings metric_files;
    unsigned topdown_level; /* 0 for the deepest that the source can count at once. */
    unsigned detail;        /* How often -d was given. */
    struct notes notes;     /* On metrics that were left out. */
    bool skip_missing;
};

enum split {
    SPLIT_TIME,
    SPLIT_RUNS,
    SPLIT_BOXES,
};

/* What to do when the events do not fit at once. */
struct split_rule {
    enum split by;
    uint64_t turn_length; /* Nanoseconds, or 0 to leave the switching to the kernel. */
};

/* Where a command's stdout and stderr go. */
enum command_output {
    OUTPUT_SHOWN,
    OUTPUT_TO_NULL,
    OUTPUT_TO_PIPE,
};

/* How the commands are run. */
struct schedule {
    unsigned repeat; /* At least 1. */
    unsigned warmup;
    uint64_t budget; /* Nanoseconds for each case, if the runs may stop before `repeat`; or 0. */
    bool wait_all;
    bool ignores_failure;
    enum command_output output;
};

struct pids {
    pid_t *items;
    size_t count;
};

/* The log or trace. */
struct input_file {
    const char *path;
    unsigned counter_width; /* 0 for the model's. */
    bool assume_wraps;
};

/* One --max-increase. */
struct increase_limit {
    const char *name; /* NULL for every event. */
    double percent;
};

struct increase_limits {
    struct increase_limit *items;
    size_t count;
};

/* Which rows are printed, and in what order. */
struct trimming {
    bool sorts, hides_zero;
    const char *key; /* The event or metric of --sort, or NULL. */
    unsigned top;    /* 0 for all. */
};

struct job {
    enum mode mode;
    bool shows_plan;
    const char *pattern;           /* Of -i, -l or -L; or the path of --import-tables. */
    const struct cpu_model *model; /* Of --pmu, or NULL. */

    enum source_kind source;
    bool reconciles; /* A live count comes first, for the simulation to be held against. */
    bool is_reproducible;
    struct strings variables; /* Of --env. */
    struct selection selection;
    struct split_rule split;
    struct commands cases;
    struct schedule schedule;
    struct scope scope;
    struct pids pids;
    bool names_threads;     /* The pids are those of --tid, and the count ends with them. */
    struct strings cgroups; /* Each -G. */
    const char *control;    /* As typed, or NULL. */
    struct input_file input;
    struct strings reports;

    struct projection rows; /* Which of the readings' axes the rows keep. */
    bool by_task, by_function;
    bool aggregates;
    uint64_t interval; /* Nanoseconds, or 0. */

    const char *baseline; /* May be NULL. */
    struct increase_limits limits;
    struct output_spec output;
    struct output_spec *exports;
    size_t export_count;
    struct trimming trimming;
    struct pairs tags;
    struct strings hints; /* On what may have been meant otherwise. They are said first. */

    const char *suite;    /* Its file, or NULL. */
    const char *only;     /* The pattern that picked the cases, or NULL. */
    bool keeps_functions; /* Unasked, so that a later gate can say which moved. */
    unsigned workers;     /* At least 1. */
    /* If there are any, they run in its place. Each has the next of its cases. */
    struct job *parts;
    size_t part_count;
    bool is_part;
};

/* Its parts, or else itself alone. */
size_t job_part_count(const struct job *job);
const struct job *job_part(const struct job *job, size_t index);

/* Whether no further run of the case should follow. */
bool job_stops_at(const struct job *job, const struct outcome *outcome);
bool job_writes(const struct job *job, enum format format);

/* Whether a command may be started more than once. */
bool job_has_many_runs(const struct job *job);
struct metric_setting job_metric_setting(const struct job *job, struct notes *notes);
/* The cache events that -d adds. */
struct strings selection_details(const struct selection *selection);
bool selection_is_default(const struct selection *selection);
