/* A finished measurement: what the formats print, and what a saved result holds. */
#pragma once

#include "base/notes.h"
#include "base/topology.h"
#include "pfcount/job/job.h"
#include "pfcount/measure/outcome.h"
#include "pfcount/measure/simulator.h"
#include "pfcount/result/row.h"

enum verdict {
    VERDICT_UNKNOWN, /* There is no interval to go by. */
    VERDICT_SAME,    /* No difference was shown. */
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
    long double change, low, high; /* Fractions of the baseline, and so infinite if that is 0. */
    long double limit;             /* Of --max-increase, unless `gate` is GATE_NONE. */
    const struct row *row;
    const struct row *reference; /* NULL in a saved comparison. */
    enum quality quality;        /* The weaker of the two. */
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
    size_t case_index;
    struct candidate *candidates;
    size_t candidate_count;
};

/* A function's count on both sides of a comparison; NAN on a side where it did not run. */
struct move {
    long double baseline, value;
    const char *event, *function;
    const char *object; /* May be NULL. */
    size_t case_index;
    size_t order; /* Of its event. */
};

long double move_change(const struct move *move);

/* How evenly the ranks share an event. */
struct balance {
    long double min, mean, max;
    long double imbalance; /* max / mean - 1 */
    const char *event;
    const char *region; /* Or one of several functions; NULL for the total. */
    const char *min_place, *max_place;
    size_t case_index;
};

enum end {
    END_EXITED,
    END_SIGNALLED,
    END_TIMED_OUT,
    END_INTERRUPTED, /* pfcount was told to stop. */
};

/* How one run ended. */
struct ending {
    size_t case_index;
    long rank; /* In a merged result; otherwise -1. */
    enum end end;
    int status; /* As a shell gives it. */
    int signal; /* Or 0. */
    bool is_counted;
};

struct case_result {
    struct command command;
    int exit_status;
    uint64_t real_time, user_time, system_time; /* Means over the runs. */
    size_t run_count;
    size_t failed_runs; /* Those among them that --ignore-failure let in. */
    const char *error;  /* What kept pfcount from counting it, or NULL. */
    /* The cases of a suite may be counted in different ways. */
    const struct scope *scope; /* NULL for the result's. */
    enum simulator_tool tool;
    bool saw_threads;
};

/* Worst first. */
enum standing {
    STANDING_FAILED, /* Past a limit. */
    STANDING_ERROR,
    STANDING_LOST, /* Only the baseline has it. */
    STANDING_UNDECIDED,
    STANDING_PASSED,
    STANDING_NEW,
    STANDING_COUNTED, /* No limit applies. */
    STANDING_SKIPPED,
};

struct case_verdict {
    long double rise; /* The greatest that a gate judged, or else among its events. */
    const char *name;
    const char *reason; /* May be NULL. */
    size_t case_index;  /* NO_NUMBER for one of the baseline's. */
    enum standing standing;
};

/* A case's place in its sweep. */
struct placing {
    long double ratio, low, high; /* To the best; NAN where they are not known. */
    struct row row;               /* What it is ranked by; without a measure if it has nothing. */
    size_t case_index;
    size_t place;      /* From 1; 0 if its runs allow none. */
    size_t alike;      /* A better case that it cannot be told from, or NO_NUMBER. */
    bool lacks_spread; /* A single run of something that varies. */
};

/* Any string may be NULL where it is not known. */
struct host {
    const char *name;
    const char *kernel;
    const char *architecture;
    const char *cpu;
    const char *cpu_vendor; /* Without it, the family and model are not known either. */
    uint64_t cpu_family, cpu_model;
    long cpu_count;
    long rank, rank_count; /* From the MPI or Slurm launcher; -1 without one. */
};

struct result {
    struct arena *arena;
    struct atlas *atlas;
    struct notes *notes;
    const char *source;
    const char *model; /* Of --pmu, or NULL. */
    struct scope scope;
    const char *subject; /* The pids of -p, or the log, as typed; not saved. May be NULL. */
    struct simulator simulator;
    int64_t date; /* When it began, in seconds since 1970; 0 if that is not known. */
    struct host host;
    struct topology topology; /* Where whole CPUs were counted; otherwise it may be empty. */
    uint64_t elapsed;         /* The wall time of all counted runs; not saved. */
    struct pairs tags;
    const char *suite; /* Its file, or NULL. */
    /* Where nothing was launched there is none, and the rows are those of case 0. */
    struct case_result *cases;
    size_t case_count;
    struct ending *endings;
    size_t ending_count;
    struct measures measures;
    struct rows rows;
    struct rows left_out; /* By --top or --hide-zero. They are saved, and read as any others. */
    bool has_trimmed_intervals; /* --top has left rows out of them for good. */
    bool hides_functions;       /* Their rows are kept only to tell which moved. */

    struct comparison *comparisons;
    size_t comparison_count;
    bool against_baseline; /* The comparisons are with a saved result, not the first command. */
    struct move *moves;
    size_t move_count;
    struct gap *gaps;
    size_t gap_count;
    struct balance *balances;
    size_t balance_count;
    struct case_verdict *verdicts; /* Worst first. */
    size_t verdict_count;
    struct placing *placings; /* By sweep, the best first. */
    size_t placing_count;
};

/* An empty result, with notes of its own. */
struct result *result_new(struct arena *arena, struct atlas *atlas);

void result_add_ending(struct result *result, size_t case_index, const struct outcome *outcome,
                       bool is_counted);

/* Drops its comparisons, moves, gaps and verdicts. */
void result_forget_verdicts(struct result *result);

bool result_has_source(const struct result *result, const char *source);

/* At least 1. */
size_t result_cases(const struct result *result);

/* Null where nothing was launched, so that there is no command to index. */
long double result_command_index(const struct result *result, size_t case_index);

bool result_has_names(const struct result *result);
/* Whether a person must be told which case a row is of. */
bool result_shows_cases(const struct result *result);
/* Whether its cases each stand alone: a suite's, or named ones against a baseline. */
bool result_is_suite(const struct result *result);
/* Its name or its text; where nothing was launched, what was counted. */
const char *result_case_name(struct arena *arena, const struct result *result, size_t case_index);
/* For a sentence: its name in quotes, or as "command 1". */
const char *result_case_words(struct arena *arena, const struct result *result, size_t case_index);
const struct scope *result_case_scope(const struct result *result, size_t case_index);

/* The point that a count of this measure has in a sum. */
struct point result_project(const struct result *result, const struct measure *measure,
                            const struct point *point, struct projection projection);
/* The printed form of the row's CPU, task or rank; NULL for a total. */
const char *result_place(struct arena *arena, const struct result *result, const struct row *row);

bool hosts_have_one_cpu_model(const struct host *a, const struct host *b);
/* As "AMD EPYC (vendor AuthenticAMD, family 25, model 1)"; NULL if nothing is known. */
const char *host_cpu_words(struct arena *arena, const struct host *host);

extern const char *const verdict_names[VERDICT_LOWER + 1];
extern const char *const gate_names[GATE_FAILED + 1];
extern const char *const end_names[END_INTERRUPTED + 1];
extern const char *const standing_names[STANDING_SKIPPED + 1];
