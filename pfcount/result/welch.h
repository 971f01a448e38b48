/* The interval of a difference between two means, whose variances need not be equal. */
#pragma once

#include <stddef.h>

struct sample {
    long double stddev; /* Ignored for a single run. */
    size_t count;
};

/* What an interval leaves out, in both tails together. */
#define USUAL_TAILS 0.05

/* `tails` is at most that, and `degrees` at least 1; it need not be whole. */
double student_t(double degrees, double tails);

/* The standard error of the mean, and half the width of its usual interval; NAN for a single run.
 */
long double sample_error(struct sample sample);
long double sample_margin(struct sample sample);

/*
 * Half the interval's width. A single run is held against the other sample's prediction interval;
 * two single runs give NAN.
 */
long double welch_margin(struct sample a, struct sample b, double tails);
