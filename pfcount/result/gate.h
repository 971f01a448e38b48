/* --max-increase. It passes only when like was measured against like, whole. */
#pragma once

#include "pfcount/result/likeness.h"

enum gate_outcome {
    GATE_OPEN,     /* Nothing is shown to be past its limit. A note tells of any doubt. */
    GATE_EXCEEDED, /* Some whole interval is above its limit. */
    GATE_REFUSED,  /* Something under a limit cannot be judged. */
};

struct gate_rules {
    struct increase_limits limits;
    bool has_default_events; /* They differ from host to host, and must not drop out unseen. */
};

struct gate_rules gate_rules_of(const struct job *job);

/* Whether the limits can be applied at all. It needs the result's measures, but not its rows. */
bool gate_check(const struct matchup *matchup, struct gate_rules rules, struct error *error);

/* A function that is no longer called costs nothing, and that proves nothing. */
bool gate_check_calls(const struct matchup *matchup, struct error *error);

/* Marks the comparisons. `finders` is from compare_result. Sets `error` unless the gate is open. */
enum gate_outcome gate_apply(const struct matchup *matchup, struct increase_limits limits,
                             const size_t *finders, struct error *error);
