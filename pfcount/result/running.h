/* The totals so far of a count by intervals. They never fall, and take no more room as it goes on.
 */
#pragma once

#include "pfcount/result/result.h"

struct running;

struct running *running_new(struct arena *arena);
void running_add(struct running *running, const struct rows *interval);
/* Rows without an interval. What does not add up over time has its latest value. */
struct rows running_rows(struct arena *arena, const struct running *running);
