/* Metrics: a graph of parsed formulas, whose leaves are the names of events. */
#pragma once

#include "base/error.h"
#include "base/strings.h"

/* One formula of a graph, and where the values of its names are. */
struct metric_node {
    const struct formula *formula;
    size_t *slots;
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
    bool is_default;    /* Joins the default output when its inputs are there. */

    const struct formula *parsed;
    const struct metric **uses; /* For each name of `parsed`: its metric, or NULL for an event. */
    size_t written_length;      /* Of metric_written_out, as is the depth. */
    unsigned written_depth;
    struct strings inputs; /* The events beneath it, each once. */
    /* The formulas beneath it, each once, and its own last. Their values follow the inputs'. */
    struct metric_node *nodes;
    size_t node_count;
};

struct metrics {
    struct metric *items;
    size_t count;
};

/* Makes a metric of a formula that names only events. */
bool metric_define(struct arena *arena, const char *name, const char *formula,
                   struct metric *metric, struct error *error);

/* Fills all that follows `uses`. */
void metric_complete(struct arena *arena, struct metric *metric);

/* The formula over events alone, as it is shown and saved. */
const char *metric_written_out(struct arena *arena, const struct metric *metric);

/* Room for the inputs' values, in their order, and for the work of metric_evaluate. */
long double *metric_new_values(struct arena *arena, const struct metric *metric);
/* NAN in means missing; NAN out, missing or division by zero. */
long double metric_evaluate(const struct metric *metric, long double *values);
