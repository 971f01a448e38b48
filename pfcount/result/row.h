/* The value of one measure at one point, over the runs. */
#pragma once

#include "pfcount/measure/measure.h"
#include "pfcount/measure/reading.h"

enum __attribute__((packed)) threshold {
    THRESHOLD_UNKNOWN,
    THRESHOLD_KEPT,
    THRESHOLD_PASSED,
};

/* Counts are long double, which holds any 64-bit one exactly. NAN stands for null. */
struct row {
    const struct measure *measure;
    struct point point;
    enum quality quality;
    enum threshold threshold;
    bool is_bottleneck; /* Of the top-down tree at its point. */
    double length;      /* Seconds in its interval; 0 if that is not known. */
    long double value;  /* The mean of the runs that have one. */
    long double raw;
    long double stddev, min, median, max;
    double coverage;
    double spread;      /* Between a socket's boxes: their range over their mean. */
    double time;        /* Seconds at the end of its interval. */
    const char *reason; /* A few words beside the quality, or NULL. */
    long double *runs;
    size_t run_count;
    uint64_t running_time;
    struct comparison *comparison; /* NULL if it was not compared. */
};

/* Rows of one point are adjacent. */
struct rows {
    struct row *items;
    size_t count;
};

/* Appends a row whose numbers are all null. */
struct row *rows_add(struct arena *arena, struct rows *rows, const struct measure *measure,
                     struct point point);
struct row *rows_copy(struct arena *arena, struct rows *rows, const struct row *row);

/* Its place in a top-down tree, or NULL. */
const struct tree_place *row_tree(const struct row *row);

size_t row_case(const struct row *row);
bool row_is_interval(const struct row *row);
/* A sum for the whole run, rather than an interval or a function that is a part of one. */
bool row_is_whole(const struct row *row);
/* It has none, though it was asked for. */
bool row_lacks_value(const struct row *row);
const char *row_lack_words(struct arena *arena, const struct row *row);
bool rows_have(const struct rows *rows, axis_set any_of);

/* What every sum and every comparison goes by. */
struct row_key {
    uint32_t measure;
    struct point point;
};

/* Numbers the places on these axes as first seen in each case and origin; NO_NUMBER for a total. */
size_t place_number(struct numbering *seen, const struct point *point, axis_set on);

/* Orders the rows by case, origin, time, region and place number. */
void rows_regroup(struct rows *rows);
