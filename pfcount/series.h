/* The runs of a measurement: warm-ups, then rounds in which each command runs once. */
#pragma once

#include "pfcount/measurement.h"
#include "pfcount/progress.h"

struct series {
    struct measurement *measurement;
    struct progress *progress;
    size_t runs_counted;
    int status; /* Of the run that stopped the series, or 0. */
};

/* Fills the result with the runs that were counted, even if it then returns false. */
bool series_run(struct series *series, struct error *error);
