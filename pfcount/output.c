#include "pfcount/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/origin.h"
#include "pfcount/say.h"

static const char *expand_escape(struct arena *arena, char letter, struct error *error)
{
    struct host host = origin_host(arena);
    if (letter == '%' || letter == 'h')
        return letter == '%' ? "%" : host.name;
    if (letter == 'p' || (letter == 'r' && host.rank >= 0))
        return arena_printf(arena, "%ld", letter == 'p' ? getpid() : host.rank);
    if (letter == 'r') {
        error_set(error, "%%r in the outfile's name needs a rank, and no launcher has set one");
        error_remedy(error, "run pfcount under mpirun or srun, or use %%h and %%p");
    } else {
        error_set(error, "'%%%.1s' in the outfile's name means nothing", &letter);
        error_remedy(error, "use %%h, %%p or %%r, and %%%% for a percent sign");
    }
    return NULL;
}

static const char *expand_path(struct arena *arena, const char *pattern, struct error *error)
{
    const char *path = "";
    for (const char *escape = NULL; (escape = strchr(pattern, '%')); pattern = escape + 2) {
        const char *value = expand_escape(arena, escape[1], error);
        if (!value)
            return NULL;
        path = arena_printf(arena, "%s%.*s%s", path, (int)(escape - pattern), pattern, value);
    }
    return arena_printf(arena, "%s%s", path, pattern);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_among(const struct stat *file, const char *const *paths, size_t count)
{
    struct stat other;
    for (size_t i = 0; i < count; i++)
        if (paths[i] && stat(paths[i], &other) == 0 && same_file(file, &other))
            return true;
    return false;
}

static bool is_input(const struct stat *file, const struct request *request)
{
    return is_among(file, &request->input, 1) ||
           is_among(file, request->reports.items, request->reports.count) ||
           is_among(file, request->metric_files.items, request->metric_files.count);
}

static bool is_writable(int fd)
{
    return (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/* With -o /dev/stderr 2>log, a second descriptor would write over what the command has written. */
static int standard_stream_of(const struct stat *file)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && same_file(file, &stream) && is_writable(fd))
            return fd;
    return -1;
}

static bool open_path(struct output *output)
{
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | (output->append ? O_APPEND : 0);
    output->fd = open(output->path, flags, 0666);
    return output->fd >= 0;
}

static bool open_file(struct output *output, const struct request *request, struct error *error)
{
    struct stat file;
    bool exists = stat(output->path, &file) == 0;
    if (exists && S_ISREG(file.st_mode) && is_input(&file, request)) {
        error_set(error, "the outfile %s is also an input", output->path);
        return error_remedy(error, "give it another name");
    }
    if (exists && (output->fd = standard_stream_of(&file)) >= 0)
        return true;
    output->is_own_file = !exists || S_ISREG(file.st_mode);
    output->was_created = !exists && lstat(output->path, &file) != 0;
    return open_path(output) ||
           error_set(error, "cannot open the outfile %s: %s", output->path, strerror(errno));
}

bool output_open(struct output *output, struct arena *arena, const struct request *request,
                 struct error *error)
{
    *output = (struct output){.fd = STDOUT_FILENO, .append = request->output.append};
    if (request->output.file)
        return (output->path = expand_path(arena, request->output.file, error)) &&
               open_file(output, request, error);
    if (is_writable(STDOUT_FILENO))
        return true;
    error_set(error, "stdout is closed, so the results would be lost");
    return error_remedy(error, "name a file with -o");
}

/* The command may have removed the outfile, as `make clean` does. */
static void reopen_if_removed(struct output *output, struct stat *file)
{
    if (fstat(output->fd, file) != 0 || file->st_nlink > 0)
        return;
    file_close(&output->fd);
    *file = (struct stat){0};
    if (open_path(output))
        fstat(output->fd, file);
}

FILE *output_begin(struct output *output)
{
    if (output->is_own_file) {
        struct stat file = {0};
        reopen_if_removed(output, &file);
        /* Where the file system has no locks, O_APPEND still keeps each piece whole. */
        if (output->append && flock(output->fd, LOCK_EX) == 0)
            fstat(output->fd, &file);
        output->start = output->append || output->is_begun ? file.st_size : 0;
    }
    return memory_checked(open_memstream(&output->piece, &output->piece_size));
}

static void fail(struct output *output)
{
    struct error error;
    error_set(&error, "cannot write the results to %s: %s", output->path ? output->path : "stdout",
              errno == EBADF && output->path ? "it was removed" : strerror(errno));
    if (output->is_own_file && output->fd >= 0 && ftruncate(output->fd, output->start) != 0)
        error_remedy(&error, "the file may end in part of a result");
    say_error(&error);
    output->has_failed = true;
}

/* A network file system reports a failed write only when a descriptor is closed. */
static bool is_flushed(int fd)
{
    int copy = dup(fd);
    return copy < 0 || close(copy) == 0;
}

static bool write_piece(const struct output *output)
{
    bool replaces = output->is_own_file && !output->append && !output->is_begun;
    return (!replaces || ftruncate(output->fd, 0) == 0) &&
           file_write_all(output->fd, output->piece, output->piece_size) &&
           (!output->is_own_file || is_flushed(output->fd));
}

void output_commit(struct output *output, FILE *piece)
{
    if (fclose(piece) != 0)
        memory_checked(NULL);
    if (!output->has_failed && !write_piece(output))
        fail(output);
    if (output->has_failed)
        file_write_all(STDERR_FILENO, output->piece, output->piece_size);
    if (output->is_own_file && output->append)
        flock(output->fd, LOCK_UN);
    output->is_begun = true;
    free(output->piece);
    output->piece = NULL;
}

bool output_close(struct output *output)
{
    bool holds_nothing = !output->is_begun || (output->has_failed && output->start == 0);
    /* With --append, another pfcount may have it open too. */
    if (output->was_created && holds_nothing && !output->append)
        unlink(output->path);
    if (output->fd > STDERR_FILENO)
        file_close(&output->fd);
    return !output->has_failed;
}
