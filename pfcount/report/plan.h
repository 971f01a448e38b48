/* Prints what would run: the plan's sets, groups, counters, boxes and runs, and then the job. */
#pragma once

#include <stdio.h>

#include "pfcount/source/source.h"

/* Of a source that is open. */
void plan_print_text(const struct source *source, FILE *out);
/* Of live_source only. */
void plan_print_json(const struct source *source, FILE *out);
