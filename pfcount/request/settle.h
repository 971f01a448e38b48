/* The one step from a command line to the job. */
#pragma once

#include "pfcount/job/job.h"

bool settle_job(struct arena *arena, int argc, char **argv, struct job *job, struct error *error);
