/* A finished measurement: what the formats print, and what a saved result holds. */
#pragma once

#include "base/notes.h"
#include "pfcount/metric/metric.h"
#include "pfcount/source/reading.h"

/* Numbers are long double, which holds any 64-bit count exactly. NAN stands for null. */
struct row {
    const char *event;
    const char *unit;
    long double value;
    long double raw;
    long double coverage;
    enum quality quality;
    const char *reason; /* A few words beside the quality, or NULL. */
    size_t command;
    const char *place; /* NULL for a total. */
    long double time;
    long double *runs;
    size_t run_count;
    long double stddev, min, median, max;
    uint64_t running_time;
    bool is_metric;
    bool hidden;
    bool may_be_missing;
};

struct rows {
    struct row *items;
    size_t count;
};

enum verdict {
    VERDICT_SAME,
    VERDICT_HIGHER,
    VERDICT_LOWER,
};

struct comparison {
    const char *event;
    size_t command;
    const char *place;
    long double baseline, value;
    long double change, low, high; /* Fractions of the baseline. */
    enum verdict verdict;
};

struct command_result {
    struct command command;
    struct outcome outcome; /* Times are means over the runs. */
};

/* Any string may be NULL where it is not known. */
struct host {
    const char *name;
    const char *kernel;
    const char *architecture;
    const char *cpu; /* The CPU model, as a gate compares it. */
    long cpu_count;
    long rank, rank_count; /* From the MPI or Slurm launcher; -1 without one. */
};

struct result {
    struct arena *arena;
    const char *source;
    const char *model; /* Of --pmu, or NULL. */
    struct host host;
    struct command_result *commands;
    size_t command_count;
    struct metrics metrics;
    struct rows rows;
    struct comparison *comparisons;
    size_t comparison_count;
    struct notes *notes;
};
