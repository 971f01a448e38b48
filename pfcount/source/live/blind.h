/* Finds the work of a launched command that its counters cannot have seen. */
#pragma once

#include "pfcount/source/live/roster.h"

/*
 * Why the counts are partial, or NULL; it adds a note too. `followed_time` is the CPU time for
 * which the counters were on the command's tasks.
 */
const char *gap_in_counts(const struct source *source, const char *program,
                          const struct outcome *outcome, uint64_t followed_time);

/* A breakpoint at a PIE's link-time address counts 0 without complaint, so this adds a note. */
void gap_in_breakpoints(const struct source *source, const struct roster *roster,
                        const char *program, const struct batch *batch, size_t first_reading);
