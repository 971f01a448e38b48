/* The 95% interval of a difference between two means, whose variances need not be equal. */
#pragma once

#include <stddef.h>

struct sample {
    long double stddev; /* Ignored for a single run. */
    size_t count;
};

/* The t that leaves 2.5% in each tail. `degrees` is at least 1, and need not be whole. */
double student_t_95(double degrees);

/*
 * Half the interval's width. A single run is held against the other sample's prediction interval;
 * two single runs give NAN.
 */
long double welch_margin(struct sample a, struct sample b);
