/* Reads back what --format json wrote. */
#pragma once

#include "pfcount/result/result.h"

enum {
    SAVED_VERSION = 1
};

/* Fills a result that is empty. `text` need not end with a NUL. */
bool saved_parse(const char *text, size_t size, struct result *result, struct error *error);
