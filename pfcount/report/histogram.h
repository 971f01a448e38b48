#pragma once

#include "pfcount/result/result.h"

enum {
    HISTOGRAM_WIDTH = 8
};

/* The row's runs from its minimum to its maximum, in block characters; blank if they are equal. */
const char *histogram_text(struct arena *arena, const struct row *row);
