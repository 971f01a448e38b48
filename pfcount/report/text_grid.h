/* Grids as lines of text that begin with #. */
#pragma once

#include "pfcount/report/format.h"
#include "pfcount/report/grid.h"

void text_print_grids(const struct writer *writer, struct grids grids);
