/* Lets sets take turns where the kernel does not multiplex them. */
#pragma once

#include "pfcount/perf/meter.h"

/* Refuses, before the command starts, what this kernel could not rotate truly. */
bool turns_check(const struct ledger *ledger, struct error *error);

bool turns_advance(struct ledger *ledger, struct error *error);
