/* Another look at a result. What was concluded from its old rows is dropped with them. */
#pragma once

#include "pfcount/result/result.h"

/* Adds metrics, or replaces those of the same name. Fails if the result lacks an input. */
bool view_add_metrics(struct result *result, const struct metrics *added, struct error *error);

/* Sums its places, if it has any. */
void view_aggregate(struct result *result);

/* Sums its CPUs to these TOPOLOGY_AXES. */
bool view_by_level(struct result *result, axis_set level, struct error *error);
/* Sums the tasks of each name, if it tells them apart. */
void view_by_program(struct result *result);
