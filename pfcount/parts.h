/* A job whose cases are counted apart: a suite, or cases with hooks or --jobs. */
#pragma once

#include "pfcount/stage.h"

/* Refuses what any part would, but for its programs, which a hook may yet build. */
struct result *parts_check(struct arena *arena, const struct stage *stage, const struct job *job,
                           struct error *error);

/* Fills the result of parts_check with every case, and gives the status of the commands. */
int parts_run(const struct stage *stage, const struct job *job, struct result *result);
