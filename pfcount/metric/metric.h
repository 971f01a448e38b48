/* Metrics: a graph of parsed formulas, whose leaves are the names of events. */
#pragma once

#include "base/error.h"
#include "base/strings.h"

/* One formula of a graph, and where the values of its names are. */
struct metric_node {
    const struct formula *formula;
    size_t *slots;
};

enum {
    MOST_TREE_LEVELS = 9
};

/* Where a metric stands in a top-down tree. */
struct tree_place {
    unsigned level;      /* From 1; 0 if it is in none. */
    const char *parent;  /* NULL at level 1. */
    const char *cores;   /* On a hybrid, the PMU whose tree it is; otherwise NULL. */
    const char *meaning; /* A line on what a large share means, or NULL. */
    bool has_children;   /* Whether or not they are counted. */
};

struct metric {
    const char *name;    /* As typed in -m. */
    const char *formula; /* As written. */
    const char *unit;    /* Each of these four may be NULL. */
    const char *description;
    const char *note;
    const char *model;  /* The CPU model whose events it needs. */
    const char *group;  /* A name that -m takes for all the metrics that carry it, or NULL. */
    const char *origin; /* "FILE: line N" or "-m"; NULL if it is built in. */
    bool is_share;      /* A part over its whole, so that more than 1 deserves a warning. */

    /* A vendor's metric has these. Each pointer may be NULL. */
    const char *vendor_formula;
    const struct metric *threshold; /* Not 0 where the value deserves a look. */
    const char *doubt;              /* Why its values are only approximate. */
    bool is_percentage;             /* So that it must lie from 0 to 100. */
    bool is_of_machine;             /* It holds only for the sum of all CPUs. */
    struct tree_place tree;

    const struct formula *parsed;
    const struct metric **uses; /* For each name of `parsed`: its metric, or NULL for an event. */
    size_t written_length;      /* Of metric_written_out, as is the depth. */
    unsigned written_depth;
    struct strings inputs; /* The events beneath it, each once. */
    bool is_relabelled;    /* Some are copies of those that the formula names. */
    /* The formulas beneath it, each once, and its own last. Their values follow the inputs'. */
    struct metric_node *nodes;
    size_t node_count;
};

struct metrics {
    struct metric *items;
    size_t count;
};

/* The latest definition of `name`, or NULL. */
struct metric *metrics_find(const struct metrics *metrics, const char *name);
bool metrics_check_count(size_t count, struct error *error);

/* Makes a metric of a formula that names only events. */
bool metric_define(struct arena *arena, const char *name, const char *formula,
                   struct metric *metric, struct error *error);

/* Fills all that follows `uses`. */
void metric_complete(struct arena *arena, struct metric *metric);

/* A metric that uses others must still fit a saved result when it is written out. */
bool metric_check_size(const struct metric *metric, struct error *error);

/* Makes it, and its threshold, read another measure in place of an input. */
void metric_relabel(struct arena *arena, struct metric *metric, const char *input,
                    const char *label);

/* A copy that needs nothing of the original: its formulas are written out. */
struct metric *metric_flatten(struct arena *arena, const struct metric *metric);

/* The formula over events alone, as it is shown and saved. */
const char *metric_written_out(struct arena *arena, const struct metric *metric);

/* Room for the inputs' values, in their order, and for the work of metric_evaluate. */
long double *metric_new_values(struct arena *arena, const struct metric *metric);
/* NAN in means missing; NAN out, missing or division by zero. */
long double metric_evaluate(const struct metric *metric, long double *values);
