/* --import-tables. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "pfcount/job/job.h"

int cmd_import(struct arena *arena, const struct job *job, FILE *out, struct error *error);
