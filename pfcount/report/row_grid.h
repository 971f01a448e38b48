/* The rows themselves as a grid. */
#pragma once

#include "pfcount/report/format.h"
#include "pfcount/report/grid.h"

enum {
    ROW_TIME,
    ROW_COMMAND,
    ROW_PLACE,
    ROW_EVENT,
    ROW_VALUE,
    ROW_REMARKS,
};

struct grid row_grid(const struct writer *writer, const struct rows *rows);
