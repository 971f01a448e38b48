/* Tells the tool where a file's functions and landmarks are. */
#pragma once

#include "pfcount/source/valgrind/own/desk.h"

/* Puts the file's table into the board's library, and gives its place; or ANSWER_NONE. */
uint32_t code_table_post(struct desk *desk, const char *path);
