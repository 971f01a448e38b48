/* Reads the files of --history. */
#pragma once

#include <stdio.h>

#include "pfcount/history/history.h"
#include "pfcount/job/job.h"

/* Adds the results of one stream. A result that is cut off gets a note, and is left out. */
bool history_read_stream(struct history *history, const struct job *job, FILE *in,
                         const char *label, struct notes *notes, struct error *error);

/* A finished history, or NULL. */
struct history *history_read(struct arena *arena, const struct job *job, struct notes *notes,
                             struct error *error);
