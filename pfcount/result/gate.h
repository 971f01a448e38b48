/* --max-increase. */
#pragma once

#include "pfcount/result/result.h"

enum gate_outcome {
    GATE_OPEN,     /* Nothing is shown to be past its limit. A note tells of any doubt. */
    GATE_EXCEEDED, /* Some whole interval is above its limit. */
    GATE_REFUSED,  /* Something under a limit cannot be judged. */
};

/*
 * Whether the limits can be applied at all to the events and metrics named by `measured`, whose
 * values are not looked at. `baseline` is NULL where the first command is the reference.
 */
bool gate_check(const struct request *request, const struct result *baseline,
                const struct result *result, const struct rows *measured, struct error *error);

/* Marks the result's comparisons. Sets `error` unless the gate is open. */
enum gate_outcome gate_apply(const struct request *request, struct result *result,
                             struct error *error);
