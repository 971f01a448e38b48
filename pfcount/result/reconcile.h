/* The gap between what hardware counted and what a simulator did, and what might explain it. */
#pragma once

#include "pfcount/result/result.h"

/* Adds the gaps. The two are from different sources. Fails if no events correspond. */
bool reconcile_result(struct result *result, const struct result *baseline, struct error *error);
