/* The charts of a result. Each draws nothing where it does not apply. */
#pragma once

#include "pfcount/report/format.h"

void chart_comparisons(const struct writer *writer);
void chart_runs(const struct writer *writer);
void chart_ranks(const struct writer *writer);
void chart_trees(const struct writer *writer);
