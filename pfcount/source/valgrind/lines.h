/* The text files that Valgrind writes. */
#pragma once

#include "base/error.h"

/* It may change the line. */
typedef void line_taker(void *context, char *line);

bool lines_read(const char *path, line_taker *take, void *context, struct error *error);
