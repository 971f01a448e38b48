/* Refuses options that cannot go together, so that none is silently ignored. */
#pragma once

#include "pfcount/request/options.h"
#include "pfcount/request/request.h"

bool conflicts_check(const struct request *request, option_set given, struct error *error);
