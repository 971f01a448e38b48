/* mem:ADDRESS[/LENGTH][:ACCESS], where the address may be a symbol. */
#pragma once

#include "libevents/query.h"

bool breakpoint_claims(const char *name);
enum resolution breakpoint_resolve(const struct query *query);
