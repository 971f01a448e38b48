/* --report. */
#pragma once

#include "pfcount/job/job.h"

/* Returns the exit status. */
int cmd_report(struct arena *arena, const struct job *job);
