/* The events to measure: those of -e, then the inputs of the metrics. */
#pragma once

#include "pfcount/metric/metric.h"
#include "pfcount/request/request.h"

struct selection {
    struct event_specs specs; /* Empty with no -e and no -m: the source picks its defaults. */
    struct metrics metrics;
};

bool selection_make(struct arena *arena, const struct request *request, struct selection *selection,
                    struct error *error);
