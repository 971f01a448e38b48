/* -i, -l, -L and -I. */
#pragma once

#include <stdio.h>

#include "pfcount/job/job.h"

/* Gives the exit status: 0, or with `error` filled, 1 for no match and 125 for bad input. */
int cmd_lookup(struct arena *arena, const struct job *job, FILE *out, struct error *error);
