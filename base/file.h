/* Whole-file and line-by-line input, and complete writes. The path "-" is stdin. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* The name to use in messages. */
const char *file_label(const char *path);

/* The contents with a NUL added, or NULL. A file of more than `limit` bytes is refused. */
char *file_read(struct arena *arena, const char *path, size_t limit, size_t *size,
                struct error *error);

/* Writes everything, or returns false with errno set. */
bool file_write_all(int fd, const void *data, size_t size);

/* Closes a descriptor unless it is -1, and makes it -1. */
void file_close(int *fd);

/* TMPDIR, or /tmp. */
const char *file_temporary_folder(void);

/* A file in that folder, which has no name; or -1, with errno set. */
int file_nameless(void);

/* Streams a file in constant memory. A line of more than MAX_LINE_BYTES is refused. */
struct line_reader {
    const char *label;
    uint64_t line_number;
    uint64_t bytes_read;
    uint64_t file_size; /* 0 where it is not known. */
    bool failed;
    bool lacks_line_end; /* The line in hand is the last, and has none. */
    int fd;
    bool at_end;
    char *buffer;
    size_t start, end;
};

bool line_reader_open(struct line_reader *reader, struct arena *arena, const char *path,
                      struct error *error);
/* The next line without its LF or CRLF, valid until the next call; NULL at the end or if `failed`.
 */
char *line_reader_next(struct line_reader *reader, size_t *length, struct error *error);
void line_reader_close(struct line_reader *reader);
