/*
 * pfcount's end of one run's board. It answers the tool's questions about files. The command can
 * write to the board too, so nothing that is read from it is used unchecked.
 */
#pragma once

#include "pfcount/source/valgrind/own/board_file.h"
#include "pfcount/source/valgrind/simulation.h"

struct desk_function {
    const char *name; /* NULL for the code of a file that is in no function. */
    const char *object;
    const struct code_range *range;
};

/* A function that is counted. */
struct desk_window {
    const char *name;
    const struct landmark *landmark;
};

struct desk {
    struct source *source;
    struct arena *arena;
    struct board_file board;
    int our_end, their_end;
    struct pollfd questions;
    char orders[offsetof(struct board_commons, task_count)]; /* As they were posted. */

    struct numbering files;
    uint32_t *answers;               /* For each. */
    struct desk_function *functions; /* By their numbers. */
    size_t function_count;
    struct numbering window_names;
    struct desk_window *windows; /* For each. */
    const char *flaw;
};

struct desk desk_new(struct source *source, struct arena *arena);
bool desk_open(struct desk *desk, struct error *error);
/* The number of the window with that name, which is made if it is new. */
size_t desk_window(struct desk *desk, const char *name, const struct landmark *landmark);

/* Answers some of the questions that are waiting. */
void desk_serve(struct desk *desk);
void desk_close(struct desk *desk);
