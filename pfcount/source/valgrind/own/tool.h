/* Runs a command under pfcount's own Valgrind tool, which is in simulator/. */
#pragma once

#include "pfcount/source/valgrind/simulation.h"

/* Its path; or NULL, with the reason why it is missing or cannot serve the job. */
const char *tool_find(const struct source *source, struct error *error);

bool tool_run(struct source *source, const struct command *command, struct bill *bill,
              struct outcome *outcome, struct error *error);
