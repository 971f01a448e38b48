/* Cuts a stream into its JSON documents, one in memory at a time. They may be in a JSON list. */
#pragma once

#include <stdio.h>

#include "base/error.h"

enum split_outcome {
    SPLIT_DOCUMENT, /* Or other text, which is for the parser to explain. */
    SPLIT_CUT_OFF,  /* It does not end before the stream does, or the next begins. */
    SPLIT_END,
    SPLIT_FAILED,
};

/* Set `in` and `arena`, and leave the rest 0. */
struct splitter {
    FILE *in;
    struct arena *arena;
    char *text;
    size_t size;
    size_t line; /* Where the document begins, from 1. */

    char *buffer;
    size_t room, lines_read;
    size_t held; /* Bytes read from `text` on: the document, and what follows it. */
};

enum split_outcome splitter_next(struct splitter *splitter, struct error *error);
