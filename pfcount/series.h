/* The runs of a measurement: warm-ups, then rounds in which each command runs once. */
#pragma once

#include "pfcount/measurement.h"
#include "pfcount/progress.h"
#include "pfcount/result/referee.h"

struct series {
    struct measurement *measurement;
    const struct referee *referee;
    struct progress *progress; /* May be NULL. */
    size_t runs_counted;
    int status; /* Of the first run that stopped a case, or 0. */
};

/*
 * Fills the result with the runs that were counted, even if it then returns false. A case that
 * fails stops the others, except in a suite.
 */
bool series_run(struct series *series, struct error *error);
