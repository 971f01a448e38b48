/* A chart of lines over two axes. Lines differ in their dashes and markers, as well as in colour.
 */
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "pfcount/measure/reading.h"

struct plot_point {
    double x, y;
    float margin;     /* Half the width of its interval, or 0. */
    bool is_doubtful; /* It is drawn hollow. */
};

struct plot_line {
    const char *label;         /* May be NULL for an only line. */
    struct plot_point *points; /* By x. */
    size_t count;
    double sum;
};

struct plot_mark {
    double x;
    const char *label;
};

struct plot {
    const char *title;
    const char *x_what, *x_unit, *y_what, *y_unit; /* A unit may be NULL. */
    bool has_whole_x, has_zero_y;
    const char *key;    /* What else must be said, or NULL. */
    unsigned qualities; /* A bit for each that its points have. */
    struct plot_line *lines;
    size_t line_count;
    struct plot_mark *marks;
    size_t mark_count;
};

void plot_add_point(struct arena *arena, struct plot *plot, size_t line, struct plot_point point,
                    enum quality quality);
/* Of many lines it draws the highest, which it moves to the front. */
void plot_draw(FILE *out, struct arena *arena, const struct plot *plot);
