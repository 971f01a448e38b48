#pragma once

#include "pfcount/result/result.h"

enum {
    HISTOGRAM_WIDTH = 8,
    HIGHEST_BLOCK = 8,
};

/* A block character for a height from 0, which is blank, to HIGHEST_BLOCK. */
const char *histogram_block(size_t height);

/* The row's runs from its minimum to its maximum, in block characters; blank if they are equal. */
const char *histogram_text(struct arena *arena, const struct row *row);
