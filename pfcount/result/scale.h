/* The readings of one batch, each scaled and then summed by measure and point. */
#pragma once

#include "pfcount/result/result.h"

/* One measure at one point, in one run. */
struct cell {
    struct row_key key;
    long double value, raw, coverage, spread; /* As in a row. */
    uint64_t running_time;
    const char *reason;
    enum quality quality;
    bool starved; /* Some counter was enabled but never ran. */
};

struct cells {
    struct cell *items;
    size_t count;
};

/* In the order first seen. The result gives the measures and the atlas. */
struct cells scale_batch(struct arena *arena, const struct result *result,
                         const struct batch *batch, struct projection projection);
