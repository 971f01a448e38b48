/* Holds a result against a baseline or its first command, and applies --max-increase. */
#pragma once

#include "pfcount/result/gate.h"

/* Refuses what could never be judged, before any command starts. `baseline` may be NULL. */
bool judge_ahead(struct result *pending, const struct result *baseline, struct gate_rules rules,
                 struct error *error);

struct judgement {
    enum gate_outcome outcome; /* Unless the gate is open, the error says why. */
    bool is_whole;             /* Every run, on both sides, allows a verdict. */
};

/* Fills the comparisons or the gaps. The result is worth printing whatever comes of it. */
struct judgement judge(struct result *result, struct result *baseline, struct gate_rules rules,
                       struct error *error);
