/* What is kept of many saved results: the course of each case's counts. */
#pragma once

#include "pfcount/job/choice.h"
#include "pfcount/result/result.h"

/* One saved result. */
struct history_entry {
    int64_t date;
    const char *origin; /* Its file, and its line there unless that is the first. */
    struct pairs tags;
};

enum condition {
    CONDITION_COMMAND,
    CONDITION_SCOPE,
    CONDITION_LEVELS,
    CONDITION_FORMULA,
    CONDITION_CPU,
    CONDITION_SIMULATOR,
    CONDITION_VALGRIND,
    CONDITION_ENVIRONMENT,
    CONDITION_COUNT,
};

/* What may move a count while the program stays the same. NULL where it is not known. */
struct history_conditions {
    const char *texts[CONDITION_COUNT];
};

struct history_point {
    double value;
    float noise; /* The standard error of the mean of its runs, or 0. */
    uint32_t entry;
    uint32_t conditions;
    unsigned char quality;
    bool is_flawed; /* Its runs failed or were cut short, or its count is partial. */
};

struct history_step {
    double before, after; /* The medians on either side. */
    size_t point;         /* The first after it. */
    const char *remark;   /* May be NULL. */
};

/* One event of one case, as one source counted it. */
struct course {
    const char *name, *place, *event, *unit, *source;
    bool is_metric;
    bool is_steady; /* Any difference between two of its results is real. */
    struct history_point *points;
    size_t point_count;
    struct history_step *steps;
    size_t step_count;
};

struct history {
    struct arena *arena;
    struct history_entry *entries; /* Oldest first, once it is finished. */
    size_t entry_count;
    struct course *courses;
    size_t course_count;
    struct history_conditions *conditions;

    struct numbering course_keys, condition_keys, names;
    size_t point_count, left_out;
};

struct history *history_new(struct arena *arena);
/* Copies what it needs of the chosen cases. */
bool history_add(struct history *history, const struct result *result, const char *origin,
                 const struct case_choice *choice, struct error *error);
/* For a result that is cut off. It counts towards the limit, so that no stream is endless. */
bool history_leave_out(struct history *history, struct error *error);
/* Puts the results in the order of their dates, and finds the steps. */
void history_finish(struct history *history, struct notes *notes);

/* As a fraction of the level before it. */
double history_rise(const struct history_step *step);
