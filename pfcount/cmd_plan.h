/* --check-events-only, and the plan that -v shows. */
#pragma once

#include <stdio.h>

#include "pfcount/source/source.h"

int cmd_plan(struct arena *arena, const struct request *request, FILE *out, struct error *error);

/* Of a source that is open. */
void plan_describe(const struct source *source, FILE *out);
