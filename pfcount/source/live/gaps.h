/* Finds the work of a launched command that its counters cannot have seen. */
#pragma once

#include "pfcount/source/source.h"

/*
 * Why the counts are partial, or NULL; it adds a note too. `followed_time` is the CPU time for
 * which the counters were on the command's tasks.
 */
const char *gap_in_counts(const struct source *source, const char *program,
                          const struct outcome *outcome, uint64_t followed_time);

/* A breakpoint at a PIE's link-time address counts 0 without complaint. */
bool program_is_position_independent(const char *program);
