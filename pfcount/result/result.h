/* A finished measurement: what the formats print, and what a saved result holds. */
#pragma once

#include "base/notes.h"
#include "pfcount/metric/metric.h"
#include "pfcount/source/reading.h"

/* Numbers are long double, which holds any 64-bit count exactly. NAN stands for null. */
struct row {
    long double value; /* The mean of the runs that have one. */
    long double raw;
    long double coverage;
    long double time;
    long double stddev, min, median, max;
    long double spread; /* Between a socket's boxes: their range over their mean. */
    const char *event;
    const char *unit;
    const char *reason; /* A few words beside the quality, or NULL. */
    const char *remark; /* True of the event whatever its quality, or NULL. */
    const char *place;  /* NULL for a total. */
    size_t command;
    long double *runs;
    size_t run_count;
    uint64_t running_time;
    struct comparison *comparison; /* NULL if it was not compared. */
    enum quality quality;
    bool is_metric;
    bool hidden;
    bool may_be_missing;
};

/* Rows of the same command, time and place are adjacent. */
struct rows {
    struct row *items;
    size_t count;
};

enum verdict {
    VERDICT_SAME, /* No difference was shown. */
    VERDICT_HIGHER,
    VERDICT_LOWER,
};

enum gate {
    GATE_NONE,
    GATE_PASSED,
    GATE_UNDECIDED,
    GATE_FAILED,
};

struct comparison {
    long double baseline;
    /* Fractions of the baseline, and so infinite if that is 0. Noisy single runs have no interval.
     */
    long double change, low, high;
    long double limit; /* Of --max-increase, unless `gate` is GATE_NONE. */
    const struct row *row;
    enum quality quality; /* The weaker of the two. */
    enum verdict verdict;
    enum gate gate;
};

/* Something that might explain a gap, and how much of it; NAN where that is not known. */
struct candidate {
    long double count;
    const char *cause;
};

/* What the hardware counted, less what a simulator did. */
struct gap {
    long double hardware, simulated, difference;
    long double share;       /* Of the hardware's count. */
    long double unexplained; /* By the choice of candidates that comes nearest. */
    const char *hardware_event, *simulated_event;
    size_t command;
    struct candidate *candidates;
    size_t candidate_count;
};

/* How evenly the ranks share an event. */
struct balance {
    long double min, mean, max;
    long double imbalance; /* max / mean - 1 */
    const char *event;
    const char *min_place, *max_place;
    size_t command;
};

struct command_result {
    struct command command;
    struct outcome outcome; /* Times are means over the runs. */
    size_t run_count;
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
    const char *scope; /* From result_scope, or NULL. */
    int64_t date;      /* When it began, in seconds since 1970; 0 if that is not known. */
    struct host host;
    struct command_result *commands;
    size_t command_count;
    struct metrics metrics;
    struct rows rows;
    struct comparison *comparisons;
    size_t comparison_count;
    bool against_baseline; /* The comparisons are with a saved result, not the first command. */
    struct gap *gaps;
    size_t gap_count;
    struct balance *balances;
    size_t balance_count;
    struct notes *notes;
};

/* An empty result, with notes of its own. */
struct result *result_new(struct arena *arena);

/* The options that narrow or widen every count, as "kernel level, in function work". */
const char *result_scope(struct arena *arena, const struct request *request);

/* Appends a row whose numbers are all null. */
struct row *rows_add(struct arena *arena, struct rows *rows, const char *event);

bool row_is_interval(const struct row *row);

/* Whether two rows have the same command and time; and the same place as well. */
bool rows_share_period(const struct row *a, const struct row *b);
bool rows_share_place(const struct row *a, const struct row *b);

bool rows_have_places(const struct rows *rows);

/* Drops its comparisons and gaps. */
void result_forget_verdicts(struct result *result);

bool result_has_source(const struct result *result, const char *source);

/* Null where nothing was launched, so that there is no command to index. */
long double result_command_index(const struct result *result, size_t command);

extern const char *const verdict_names[VERDICT_LOWER + 1];
extern const char *const gate_names[GATE_FAILED + 1];
