/* Opens the saved results that a job names. */
#pragma once

#include "pfcount/result/result.h"

/* Fills an empty result with those of --report, merged, and with the metrics of -m. */
bool load_reports(const struct job *job, struct result *result, struct error *error);

/* `*baseline` is NULL without --baseline. It is made in `arena`, with notes of its own. */
bool load_baseline(struct arena *arena, struct atlas *atlas, const struct job *job,
                   struct result **baseline, struct error *error);
