/* What a command line will do. It is settled in one step, and read-only from then on. */
#pragma once

#include "arch/cpu_model.h"
#include "libevents/event_list.h"
#include "pfcount/job/command.h"
#include "pfcount/job/output_spec.h"
#include "pfcount/measure/point.h"
#include "pfcount/measure/scope.h"
#include "pfcount/metric/metric.h"
#include "pfcount/metric/setting.h"

enum mode {
    MODE_COUNT,
    MODE_PLAN,
    MODE_REPORT,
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

/* How the commands are run. */
struct schedule {
    unsigned repeat; /* At least 1. */
    unsigned warmup;
    const char *prepare; /* May be NULL. */
    bool wait_all;
    bool discards_output;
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
    const char *control; /* As typed, or NULL. */
    struct input_file input;
    struct strings reports;

    struct projection rows; /* Which of the readings' axes the rows keep. */
    bool by_task, by_function;
    bool aggregates;
    uint64_t interval; /* Nanoseconds, or 0. */

    const char *baseline; /* May be NULL. */
    struct increase_limits limits;
    struct output_spec output;
};

/* Whether a command may be started more than once. */
bool job_has_many_runs(const struct job *job);
struct metric_setting job_metric_setting(const struct job *job, struct notes *notes);
bool selection_is_default(const struct selection *selection);
