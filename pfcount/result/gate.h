/* --max-increase. It passes only when like was measured against like, whole. */
#pragma once

#include "pfcount/result/compare.h"

enum gate_outcome {
    GATE_OPEN,     /* Nothing is shown to be past its limit. A note tells of any doubt. */
    GATE_EXCEEDED, /* Some whole interval is above its limit. */
    GATE_REFUSED,  /* Something under a limit cannot be judged. */
};

struct gate_rules gate_rules_of(const struct job *job);

/* The one that applies to the measure, or NULL. */
const struct increase_limit *gate_limit_for(struct increase_limits limits,
                                            const struct measure *measure);
/* As "instructions on CPU3". */
const char *gate_subject(const struct result *result, const struct row *row);
/* As "instructions changed by +3%, past the limit of 1%". */
const char *gate_excess(struct arena *arena, const char *subject,
                        const struct comparison *comparison);

/* Marks the comparisons. `finders` is from compare_result. Sets `error` unless the gate is open. */
enum gate_outcome gate_apply(const struct matchup *matchup, struct increase_limits limits,
                             const size_t *finders, struct error *error);
