/* The functions whose counts differ from those of the baseline, or of the first command. */
#pragma once

#include "pfcount/result/likeness.h"

/* Adds them by case and measure, the largest first. Both sides must have rows by function. */
void moves_find(const struct matchup *matchup);

/* A function's name without the parts that change from build to build. */
const char *lasting_name(struct arena *arena, const char *name);
