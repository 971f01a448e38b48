/* A chart's axis: its range, its round ticks, and the unit that they are in. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "base/arena.h"

/* Starts as NO_BOUNDS. */
struct bounds {
    long double low, high;
};

#define NO_BOUNDS ((struct bounds){INFINITY, -INFINITY})

/* What is not finite is passed over. */
void bounds_include(struct bounds *bounds, long double value);

struct ruler {
    long double low, step;
    size_t steps;
    long double divisor;
    int decimals;
    const char *title; /* As "task-clock (ms)". */
};

/* `unit` may be NULL. With `is_whole` no tick is a fraction. */
struct ruler ruler_fit(struct arena *arena, struct bounds bounds, const char *what,
                       const char *unit, bool is_whole);

/* From 0 to 100; what lies outside is put at the end. */
double ruler_percent(const struct ruler *ruler, long double value);
long double ruler_tick(const struct ruler *ruler, size_t index);
const char *ruler_label(struct arena *arena, const struct ruler *ruler, size_t index);
