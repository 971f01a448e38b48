/* The gap between what hardware counted and what a simulator did, and what might explain it. */
#pragma once

#include "pfcount/result/likeness.h"

/* Adds the gaps. The two are from different sources. Fails if no events correspond. */
bool reconcile_result(const struct matchup *matchup, struct error *error);
