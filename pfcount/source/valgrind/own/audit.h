/* Reads the board once the command has ended. */
#pragma once

#include "pfcount/source/book.h"
#include "pfcount/source/valgrind/own/desk.h"

/* Adds the total or each task to the bill, and then any functions, the largest first. */
bool audit_board(const struct desk *desk, const struct book *book, const struct outcome *outcome,
                 struct bill *bill, struct error *error);

/* The tasks' costs so far, while they run. */
void audit_so_far(const struct desk *desk, struct bill *bill);
