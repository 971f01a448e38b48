/* Counting, from any source, and --report. Each returns the exit status. */
#pragma once

#include "pfcount/request/request.h"

int cmd_count(struct arena *arena, const struct request *request);
int cmd_report(struct arena *arena, const struct request *request);
