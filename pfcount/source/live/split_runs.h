/* --split runs: one execution of the command for each set, and how alike they were. */
#pragma once

#include "pfcount/source/source.h"

/* The outcome has the first run's times, and the last one's status. */
bool split_runs_count(struct source *source, const struct command *command, struct batch *batch,
                      struct outcome *first_outcome, struct error *error);
