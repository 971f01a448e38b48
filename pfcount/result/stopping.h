/*
 * When -r auto has run enough. Each look at the runs is a chance to stop on a fluke, so looks are
 * few, and a gate ends the runs early only by a much wider interval than that of its verdict.
 */
#pragma once

#include "pfcount/result/row.h"

/* The number of runs at the look after `runs`. */
size_t stopping_next_look(size_t runs);

struct stopping_aim {
    long double limit;           /* A fraction; NAN without one. */
    const struct row *reference; /* What the row is held against, or NULL. */
    bool is_fixed;               /* No more runs of that will come. */
};

bool stopping_has_enough(const struct row *row, struct stopping_aim aim);
