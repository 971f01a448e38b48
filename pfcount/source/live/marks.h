/* The one step from accounts to readings, which gives each count its quality. */
#pragma once

#include "pfcount/source/live/live.h"

/* Adds the readings of the whole run. */
void marks_read_run(const struct source *source, struct ledger *ledger, struct batch *batch);

/* The tasks whose last counts the intervals have yet to report. Starts zeroed. */
struct unreported {
    struct accounts accounts;
    size_t seen; /* Of the ledger's accounts. */
};

/* Adds the readings since the last interval. */
void marks_read_interval(const struct source *source, struct ledger *ledger,
                         struct unreported *unreported, struct batch *batch);
