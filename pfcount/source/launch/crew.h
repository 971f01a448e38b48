/* --jobs: copies of pfcount that each do one piece of work, and write down what came of it. */
#pragma once

#include <stdio.h>

#include "pfcount/source/launch/launcher.h"

struct crew_work {
    void *context;
    size_t count;
    /* Runs in the copy. `has_input` is false if stdin could not be shared. */
    void (*perform)(void *context, size_t piece, bool has_input, FILE *out);
    /* Gets what the copy wrote, or NULL if that died. It may return false to begin no more. */
    bool (*take)(void *context, size_t piece, const char *text, size_t size);
};

/* Begins the pieces in order, until pfcount is told to stop, and waits for all that it began. */
bool crew_run(struct launcher *launcher, unsigned size, const struct crew_work *work,
              struct error *error);
