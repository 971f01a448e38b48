/* rHEX: a code for the core PMU, passed on as it is. */
#pragma once

#include "libevents/query.h"

bool raw_claims(const char *name);
/* Gives false if the code is too wide. */
bool raw_code(struct arena *arena, const char *name, uint64_t *code);
enum resolution raw_resolve(const struct query *query);
