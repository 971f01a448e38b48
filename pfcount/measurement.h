/* One source, from its opening to the result that its runs fill. */
#pragma once

#include "pfcount/result/tally.h"
#include "pfcount/source/source.h"

struct measurement {
    struct source source;
    struct result *result;
    struct tally *tally;
};

/* `context` has the source's arena, job, atlas, launcher and notes. */
bool measurement_open(struct measurement *measurement, enum source_kind kind, struct source context,
                      struct error *error);
/* Safe on a zeroed measurement, and after an open that failed. */
void measurement_close(struct measurement *measurement);
