/* --report. */
#pragma once

#include "pfcount/request/request.h"

/* Returns the exit status. */
int cmd_report(struct arena *arena, const struct request *request);
