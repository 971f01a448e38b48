/* Prints a plan: its sets, groups, counters, boxes and runs. */
#pragma once

#include <stdio.h>

#include "pfcount/plan/plan.h"
#include "pfcount/source/live/roster.h"

void plan_print_text(struct arena *arena, const struct plan *plan, const struct roster *roster,
                     FILE *out);
void plan_print_json(struct arena *arena, const struct plan *plan, const struct roster *roster,
                     const struct notes *notes, FILE *out);
