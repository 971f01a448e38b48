/*
 * Where results go. Each piece is written whole or not at all, under a lock if the file is shared,
 * and goes to stderr if it cannot be. An outfile keeps its old contents until the first piece.
 */
#pragma once

#include "pfcount/job/job.h"
#include "pfcount/output/piece.h"

struct output {
    const char *path; /* NULL for stdout. */
    int fd;
    int spool; /* Holds the pieces back until the last, so that they land as one; or -1. */
    bool append;
    bool is_own_file; /* A regular file that is not also stdout or stderr. */
    bool is_baseline;
    bool is_renewed; /* Each piece takes the place of the last. */
    bool was_created;
    bool is_begun;
    bool has_failed;
    off_t start; /* Of the piece in hand. */
    struct piece piece;
};

bool output_open(struct output *output, struct arena *arena, const struct job *job,
                 const struct output_spec *spec, struct error *error);
bool outputs_collide(const struct output *a, const struct output *b);
/* How the outfile begins now; NULL if it is empty, or cannot be read. */
const char *output_first_line(const struct output *output, struct arena *arena);

/* Leaves the outfile as it is, and writes to another. Only before the first piece lands. */
void output_divert(struct output *output, const char *path);

/* A stream for the next piece. output->start is then more than 0 if something is before it. */
FILE *output_begin(struct output *output);
void output_commit(struct output *output, bool is_last);

/* Removes an outfile that it created for nothing. Returns false if any result was not written. */
bool output_close(struct output *output);
