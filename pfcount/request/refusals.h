/* Every refusal of a command line that needs no look at the host or at a file. */
#pragma once

#include "pfcount/request/request.h"

bool refusals_check(const struct request *request, const struct job *job, struct error *error);
/* For the command line's own options, before the suite is read. */
bool refusals_check_beside_suite(const struct request *request, struct error *error);
