/* The one step from a command line, and any suite that it names, to the job. */
#pragma once

#include "pfcount/job/job.h"

/* The job has its hints even if it is refused. */
bool intake_job(struct arena *arena, int argc, char **argv, struct job *job, struct error *error);
