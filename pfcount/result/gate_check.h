/* What --max-increase refuses to judge at all. */
#pragma once

#include "pfcount/result/gate.h"

/* Whether each limit has a measure to judge. */
bool gate_check_limits(struct increase_limits limits, const struct measures *measures,
                       struct error *error);

/* Whether the limits can be applied at all. It needs the result's measures, but not its rows. */
bool gate_check(const struct matchup *matchup, struct gate_rules rules, struct error *error);

/* A function that is no longer called costs nothing, and that proves nothing. */
bool gate_check_calls(const struct matchup *matchup, struct error *error);
