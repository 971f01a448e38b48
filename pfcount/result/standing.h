/* What each case comes to, and what all of them do. */
#pragma once

#include "pfcount/result/gate.h"

/* Whether something went wrong in the runs of any case. */
bool standing_has_trouble(const struct result *result);

/*
 * Adds a verdict for each case, from its runs and comparisons. `preliminaries` has what is known
 * beside those: for each case a standing that it cannot better, and the reason.
 */
void standings_find(struct result *result, const struct case_verdict *preliminaries);
void standings_sort(struct result *result);

/* Unless the gate is open, the error names the worst cases. An error outranks a limit. */
enum gate_outcome standings_sum_up(const struct result *result, struct error *error);
