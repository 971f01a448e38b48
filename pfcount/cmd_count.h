/* Counting, from any source. */
#pragma once

#include "pfcount/request/request.h"

/* Returns the exit status. */
int cmd_count(struct arena *arena, const struct request *request);
