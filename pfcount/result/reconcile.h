/* The gap between what hardware counted and what a simulator did, and what might explain it. */
#pragma once

#include "pfcount/result/matchup.h"

/* Whether any events correspond. It needs the measures, but not the rows. */
bool reconcile_check(const struct matchup *matchup, struct error *error);

/* Adds the gaps. The two are from different sources. Fails if no events correspond. */
bool reconcile_result(const struct matchup *matchup, struct error *error);
