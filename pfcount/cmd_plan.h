/* --check-events-only: all that a count does, up to the release of the command. */
#pragma once

#include <stdio.h>

#include "pfcount/job/job.h"

int cmd_plan(struct arena *arena, const struct job *job, FILE *out, struct error *error);
