/* One stretch of counting: one execution of the command, or one watch of CPUs or processes. */
#pragma once

#include "pfcount/source/live/live.h"

/* `run` is below live_run_count. The readings are added to `batch`. */
bool session_run(const struct source *source, const struct command *command, size_t run,
                 struct batch *batch, struct outcome *outcome, struct error *error);

/* Does all that session_run would, short of releasing the command. */
bool session_rehearse(const struct source *source, size_t run, struct error *error);
