/*
 * The board as a sparse file. Reading a hole through a mapping would give it memory, so these pass
 * over what was never written, whatever the board says of itself.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "simulator/board.h"

struct board_file {
    int fd; /* Or -1. It is handed down to the command. */
    struct board_commons *commons;
    uint64_t slate_size;
};

/* Each of the three returns false with errno set. */
bool board_file_open(struct board_file *file, size_t function_columns);
bool board_file_read_counts(const struct board_file *file, uint32_t process, uint64_t *counts,
                            size_t count);
/* Adds the first `count` words of the rows of functions, of so many processes. */
bool board_file_sum_functions(const struct board_file *file, uint32_t processes, uint64_t *sums,
                              size_t count);

/* The first task from this one on that is in no hole; BOARD_MOST_TASKS if there is none. */
size_t board_file_next_task(const struct board_file *file, size_t task);

void board_file_close(struct board_file *file);
