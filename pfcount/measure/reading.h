/* What every source delivers. Everything after this point is shared by all sources. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pfcount/measure/point.h"

/* From strongest to weakest. The last three have no value. */
enum quality {
    QUALITY_EXACT,
    QUALITY_SCALED,
    QUALITY_EXTRAPOLATED,
    QUALITY_SIMULATED,
    QUALITY_APPROXIMATE,
    QUALITY_PARTIAL,
    QUALITY_NOT_COUNTED,
    QUALITY_UNSUPPORTED,
    QUALITY_DENIED,
};

extern const char *const quality_names[QUALITY_DENIED + 1];

enum quality quality_weaker(enum quality a, enum quality b);
bool quality_has_value(enum quality quality);

/* The value, time enabled and time running travel together. */
struct count {
    uint64_t raw;
    /* Nanoseconds. Both are 0 where time plays no part, and where the target never ran. */
    uint64_t enabled;
    uint64_t running;
};

/* The growth from one reading of a counter to a later one. */
struct count count_since(struct count earlier, struct count later);
void count_add(struct count *sum, struct count more);

/* Readings of the same measure and point are scaled one by one, then summed. */
struct reading {
    size_t measure;
    struct point point; /* Its case and interval are the batch's. */
    struct count count;
    /* Never SCALED or EXTRAPOLATED: the times and boxes tell that. */
    enum quality quality;
    const char *reason; /* A few words on why it is not exact, or NULL. */
    /* For one uncore box of a socket: how many it has, and on how many this event was counted. */
    unsigned boxes_present;
    unsigned boxes_used;
};

/* The readings of one run, or of one interval. A measure may be absent from some points. */
struct batch {
    struct arena *arena;
    struct reading *readings;
    size_t count;
};

/* Adds an exact reading of 0 with no place, for the caller to fill in. */
struct reading *batch_add(struct batch *batch, size_t measure);
/* Lowers the quality, with this reason, unless it is as weak already. */
void reading_weaken(struct reading *reading, enum quality quality, const char *reason);
