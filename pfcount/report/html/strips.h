/* A chart with a labelled strip for each thing, over one axis. */
#pragma once

#include <stdio.h>

#include "pfcount/report/grid.h"

/* Any number may be NAN. */
struct strip {
    long double value, low, high;
    long double limit;
    const char *label;
    const char *text; /* Says in words what the strip shows. */
    const long double *dots;
    size_t dot_count;
    enum tone tone;
};

struct strips {
    const char *title;
    const char *what, *unit; /* Of the axis. The unit may be NULL. */
    const char *key;         /* What the marks mean, or NULL. */
    bool has_zero, has_bars;
    struct strip *items;
    size_t count;
};

/* It has no interval, limit or dots yet. */
struct strip *strips_add(struct arena *arena, struct strips *strips, const char *label,
                         long double value);
/* Nothing, if there are none. */
void strips_draw(FILE *out, struct arena *arena, const struct strips *strips);
