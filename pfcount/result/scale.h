/* The readings of one batch, each scaled and then summed by place and quantity. */
#pragma once

#include "pfcount/result/result.h"

/* One quantity in one place. */
struct cell {
    long double value, raw, coverage, spread; /* As in a row. */
    size_t place;
    size_t quantity;
    uint64_t running_time;
    const char *reason;
    enum quality quality;
    bool starved; /* Some counter was enabled but never ran. */
};

struct cells {
    struct cell *items;
    size_t count;
};

/* In order of place, with NO_PLACE last, and then of quantity. `aggregate` sums the places. */
struct cells scale_batch(struct arena *arena, const struct batch *batch,
                         const struct quantities *quantities, bool aggregate);
