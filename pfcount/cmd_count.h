/* Counting, from any source. */
#pragma once

#include "pfcount/job/job.h"

/* Returns the exit status. */
int cmd_count(struct arena *arena, const struct job *job);
