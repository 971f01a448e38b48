/* Refuses what cannot be done, so that no option is silently ignored, and says what to do instead.
 */
#pragma once

#include "pfcount/request/request.h"

/* `given` tells which options were. */
bool refusals_check(const bool *given, const struct job *job, struct error *error);
