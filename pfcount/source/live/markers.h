/* A live count of --regions: the markers open a copy of the plan in each thread. */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/book.h"
#include "pfcount/source/live/live.h"

/* A zeroed one is closed. */
struct marked_run {
    struct book book;
    struct meter pattern; /* Open on pfcount itself, and never switched on. */
    size_t *counters;     /* For each order: which of the pattern's it is. */
};

/* Once, when the plan is made. */
bool markers_prepare(const struct source *source, struct live *live, struct error *error);

bool markers_open(struct marked_run *run, const struct source *source, struct ledger *ledger,
                  struct error *error);
/* Gives each region an account. False if there is none. */
bool markers_settle(struct marked_run *run, const struct source *source);
