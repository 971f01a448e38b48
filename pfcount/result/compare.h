/* The change in each event and metric, with its interval and a verdict. */
#pragma once

#include "pfcount/result/matchup.h"

struct gate_rules {
    struct increase_limits limits;
    bool has_default_events; /* They differ from host to host, and must not drop out unseen. */
};

/* The last limit that names the measure, or NULL. */
const struct increase_limit *limit_naming(struct increase_limits limits,
                                          const struct measure *measure);

/*
 * Replaces the result's comparisons. A row is compared if both sides have a value, and a hidden one
 * only if a limit names it, or it is the wall time of the default events. Gives, for each row of
 * the reference, how many rows found it.
 */
size_t *compare_result(struct arena *arena, const struct matchup *matchup, struct gate_rules rules);

/* Half the width of the 95% interval of their difference; NAN if there is none. */
long double compare_margin(struct notes *notes, const struct row *row, const struct row *reference);

/* Of single simulated runs, in one of which several threads ran. */
bool comparison_is_clouded(const struct result *result, const struct comparison *comparison);
