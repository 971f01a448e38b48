/* The file of --replay or --trace, streamed line by line with reports of progress. */
#pragma once

#include "base/file.h"
#include "pfcount/source/source.h"

struct feed {
    struct line_reader reader;
    const struct source_listener *listener;
    uint64_t reported; /* Bytes. */
    char *rest, *end;  /* What follows a lone carriage return; `rest` is NULL if nothing does. */
};

bool feed_open(struct feed *feed, const struct source *source, struct error *error);
/* As line_reader_next, but a lone carriage return ends a line too. */
char *feed_next(struct feed *feed, size_t *length, struct error *error);
void feed_close(struct feed *feed);
