/* -r auto: whether a series goes on to another round. */
#pragma once

#include "pfcount/measurement.h"
#include "pfcount/result/referee.h"

/* Zeroed, it is ready. */
struct pace {
    uint64_t started;
    size_t next_look;
};

/* Call before each counted round, with the number of those that are done. */
bool pace_goes_on(struct pace *pace, const struct measurement *measurement,
                  const struct referee *referee, size_t rounds);
