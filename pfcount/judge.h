/* What a result is held against: a baseline, the first command, and --max-increase. */
#pragma once

#include "pfcount/result/result.h"

/* `*baseline` is NULL without --baseline. */
bool baseline_load(struct arena *arena, const struct request *request, struct result **baseline,
                   struct error *error);

/*
 * Refuses a gate that could never be judged, before any command starts. `pending` has its source,
 * model, host, commands and metrics, but no rows yet. `baseline` may be NULL.
 */
bool baseline_check(const struct request *request, const struct result *baseline,
                    const struct result *pending, const struct quantities *quantities,
                    struct error *error);

/*
 * Fills the comparisons or the gaps, and applies the gate. Returns 0, or 124 or 125 with `error`
 * set; the result is worth printing either way. `baseline` may be NULL.
 */
int result_judge(const struct request *request, struct result *result,
                 const struct result *baseline, struct error *error);
