/* The file of --replay or --trace, streamed line by line with reports of progress. */
#pragma once

#include "base/file.h"
#include "pfcount/source/source.h"

struct input {
    struct line_reader reader;
    const struct source_listener *listener;
    uint64_t reported; /* Bytes. */
};

bool input_open(struct input *input, const struct source *source, struct error *error);
/* As line_reader_next. */
char *input_next(struct input *input, size_t *length, struct error *error);
void input_close(struct input *input);
