/* Metrics: formulas over events, built in or defined by the user. */
#pragma once

#include "base/error.h"
#include "pfcount/request/request.h"

struct metric {
    const char *name;    /* As typed in -m. */
    const char *formula; /* Over events alone: other metrics in it have been written out. */
    const char *unit;    /* Each of these four may be NULL. */
    const char *description;
    const char *note;
    const char *model;   /* The CPU model whose events it needs. */
    const char *group;   /* A name that -m takes for all the metrics that carry it, or NULL. */
    const char *origin;  /* "FILE: line N" or "-m"; NULL if it is built in. */
    bool is_share;       /* A part over its whole, so that more than 1 deserves a warning. */
    bool is_default;     /* Joins the default output when its inputs are there. */
    const char **inputs; /* Event names, each once. */
    size_t input_count;
    const struct formula *parsed;
};

struct metrics {
    struct metric *items;
    size_t count;
};

/* The built-in metrics and those of --metric-file. */
bool metrics_known(struct arena *arena, const struct request *request, struct metrics *known,
                   struct error *error);

/* Those that -m asks for; with --metric-file but no -m, all that the files define. */
bool metrics_requested(struct arena *arena, const struct request *request, struct metrics *metrics,
                       struct error *error);

/* The built-in metrics marked `is_default`. */
struct metrics metrics_default(struct arena *arena);

/* Fills `name`, `formula`, `inputs` and `parsed`. */
bool metric_define(struct arena *arena, const char *name, const char *formula,
                   struct metric *metric, struct error *error);

/* `inputs` follows metric->inputs. NAN in means missing; NAN out, missing or division by zero. */
long double metric_evaluate(const struct metric *metric, const long double *inputs);

/* Whether an event, as the user typed it, supplies a metric's input. Ignores case and aliases. */
bool metric_input_matches(const char *input, const char *event_name);
