/* Finds what counters cannot have seen, although the kernel opened them without complaint. */
#pragma once

#include "pfcount/source/live/roster.h"

/*
 * Why a launched command's counts are partial, or NULL; it adds a note too. `followed_time` is the
 * CPU time for which the counters were on its tasks.
 */
const char *blind_after_exec(const struct source *source, const char *program,
                             const struct outcome *outcome, uint64_t followed_time);

/* Each adds a note for a breakpoint at an address where the target has nothing. */
void blind_in_program(const struct source *source, const struct roster *roster, const char *program,
                      const struct batch *batch);
void blind_in_processes(const struct source *source, const struct roster *roster);
