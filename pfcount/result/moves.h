/* The functions whose counts differ from those of the baseline, or of the first command. */
#pragma once

#include "pfcount/result/matchup.h"

/* Adds them by case and measure, the largest first. Both sides must have rows by function. */
void moves_find(const struct matchup *matchup);
