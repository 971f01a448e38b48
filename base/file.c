#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"

enum {
    CHUNK_BYTES = 1 << 16,
    FIRST_READ_BYTES = 1024
};

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *file_label(const char *path)
{
    return is_stdin(path) ? "standard input" : path;
}

static bool cannot_read(const char *label, struct error *error)
{
    return error_set(error, "cannot read %s: %s", label, strerror(errno));
}

static int open_input(const char *path, uint64_t *size, struct error *error)
{
    int fd =
        is_stdin(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        cannot_read(file_label(path), error);
        return -1;
    }
    struct stat status;
    *size = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    return fd;
}

/* Stops one byte past `limit`, and leaves room for a NUL. Returns NULL with errno set. */
static char *read_up_to(struct arena *arena, int fd, size_t expected, size_t limit, size_t *size)
{
    size_t capacity = MIN(MAX(expected + 1, FIRST_READ_BYTES), limit + 1);
    char *data = arena_alloc(arena, capacity + 1, 1);
    ssize_t got = 0;
    *size = 0;
    do {
        if (*size == capacity) {
            capacity = MIN(2 * capacity, limit + 1);
            data = arena_resize(data, capacity + 1);
        }
        got = TEMP_FAILURE_RETRY(read(fd, data + *size, capacity - *size));
        if (got < 0)
            return NULL;
        *size += (size_t)got;
    } while (got > 0 && *size <= limit);
    data[*size] = '\0';
    return arena_resize(data, *size + 1);
}

char *file_read(struct arena *arena, const char *path, size_t limit, size_t *size,
                struct error *error)
{
    uint64_t stated_size = 0;
    int fd = open_input(path, &stated_size, error);
    if (fd < 0)
        return NULL;
    char *data = stated_size <= limit ? read_up_to(arena, fd, stated_size, limit, size) : NULL;
    if (stated_size > limit || *size > limit) {
        error_set(error, "%s is larger than the limit of %zu MiB", file_label(path), limit >> 20);
        error_remedy(error, "check that it is the right file");
        data = NULL;
    } else if (!data) {
        cannot_read(file_label(path), error);
    }
    close(fd);
    return data;
}

bool file_write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

void file_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

const char *file_temporary_folder(void)
{
    const char *folder = secure_getenv("TMPDIR");
    return folder && folder[0] ? folder : "/tmp";
}

int file_nameless(void)
{
    struct arena scratch = {0};
    char *path = arena_printf(&scratch, "%s/pfcount.XXXXXX", file_temporary_folder());
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    arena_release(&scratch);
    return fd;
}

bool line_reader_open(struct line_reader *reader, struct arena *arena, const char *path,
                      struct error *error)
{
    *reader = (struct line_reader){.label = file_label(path)};
    reader->fd = open_input(path, &reader->file_size, error);
    reader->buffer = arena_alloc(arena, MAX_LINE_BYTES + CHUNK_BYTES + 1, 1);
    return reader->fd >= 0;
}

static bool refill(struct line_reader *reader, struct error *error)
{
    reader->end -= reader->start;
    memmove(reader->buffer, reader->buffer + reader->start, reader->end);
    reader->start = 0;
    ssize_t got = TEMP_FAILURE_RETRY(read(reader->fd, reader->buffer + reader->end, CHUNK_BYTES));
    if (got < 0)
        return cannot_read(reader->label, error);
    reader->end += (size_t)got;
    reader->bytes_read += (size_t)got;
    reader->at_end = got == 0;
    return true;
}

static bool line_too_long(const struct line_reader *reader, struct error *error)
{
    error_set(error, "%s: line %" PRIu64 " is longer than the limit of %d MiB", reader->label,
              reader->line_number + 1, MAX_LINE_BYTES >> 20);
    return error_remedy(error, "check that it is the right file, and that it is text");
}

char *line_reader_next(struct line_reader *reader, size_t *length, struct error *error)
{
    while (!reader->failed) {
        char *line = reader->buffer + reader->start;
        size_t pending = reader->end - reader->start;
        const char *newline = memchr(line, '\n', pending);
        *length = newline ? (size_t)(newline - line) : pending;
        if (*length > MAX_LINE_BYTES) {
            reader->failed = !line_too_long(reader, error);
        } else if (!newline && !reader->at_end) {
            reader->failed = !refill(reader, error);
        } else if (pending == 0) {
            break;
        } else {
            reader->start += *length + (newline != NULL);
            reader->line_number++;
            reader->lacks_line_end = !newline;
            *length -= *length > 0 && line[*length - 1] == '\r';
            line[*length] = '\0';
            return line;
        }
    }
    return NULL;
}

void line_reader_close(struct line_reader *reader)
{
    file_close(&reader->fd);
}
