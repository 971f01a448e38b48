/* Each sweep's curve over a parameter that is a number; without one, a bar for each case. */
#pragma once

#include "pfcount/report/format.h"

void chart_sweeps(const struct writer *writer);
