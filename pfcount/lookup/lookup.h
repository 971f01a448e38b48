/* -i, -l, -L and -I. */
#pragma once

#include <stdio.h>

#include "pfcount/request/request.h"

/* Gives the exit status: 0, or with `error` filled, 1 for no match and 125 for bad input. */
int cmd_lookup(struct arena *arena, const struct request *request, FILE *out, struct error *error);
