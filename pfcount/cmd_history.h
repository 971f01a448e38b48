/* --history */
#pragma once

#include "pfcount/job/job.h"

int cmd_history(struct arena *arena, const struct job *job);
