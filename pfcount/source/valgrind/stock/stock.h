/* Runs a command under cachegrind or callgrind, where pfcount's own tool is not to be had. */
#pragma once

#include "pfcount/source/valgrind/simulation.h"

bool stock_run(struct source *source, const struct command *command, struct bill *bill,
               struct outcome *outcome, struct error *error);
