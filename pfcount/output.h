/*
 * Where results go. Each piece is written whole or not at all, under a lock if the file is shared,
 * and goes to stderr if it cannot be. An outfile keeps its old contents until the first piece.
 */
#pragma once

#include <stdio.h>

#include "pfcount/request/request.h"

struct output {
    const char *path; /* NULL for stdout. */
    int fd;
    bool append;
    bool is_own_file; /* A regular file that is not also stdout or stderr. */
    bool was_created;
    bool is_begun;
    bool has_failed;
    off_t start; /* Of the piece in hand. */
    char *piece;
    size_t piece_size;
};

bool output_open(struct output *output, struct arena *arena, const struct request *request,
                 struct error *error);

/* A stream for the next piece. output->start is then more than 0 if something is before it. */
FILE *output_begin(struct output *output);
void output_commit(struct output *output, FILE *piece);

/* Removes an outfile that it created for nothing. Returns false if any result was not written. */
bool output_close(struct output *output);
