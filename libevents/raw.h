/* rHEX: a code for the core PMU, passed on as it is. */
#pragma once

#include "libevents/query.h"

bool raw_claims(const char *name);
/* Only with a digit: "red" or "rea" is more likely a name, or part of one. */
bool raw_is_certain(const char *name);
bool raw_code(struct arena *arena, const char *name, uint64_t *code, struct error *error);
enum resolution raw_resolve(const struct query *query);
