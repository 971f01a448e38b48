#include "pfcount/output/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/output/name.h"
#include "pfcount/output/replace.h"
#include "pfcount/say.h"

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

/* A result may become the next baseline, if it is one. */
static bool is_input(const struct stat *file, const struct job *job, const struct output_spec *spec)
{
    const struct strings *metric_files = &job->selection.metric_files;
    bool is_saved_result = spec->format == FORMAT_JSON && !spec->append;
    return is_among(file, &job->input.path, 1) || is_among(file, &job->suite, 1) ||
           is_among(file, job->reports.items, job->reports.count) ||
           is_among(file, metric_files->items, metric_files->count) ||
           (!is_saved_result && is_among(file, &job->baseline, 1));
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

static bool open_file(struct output *output, const struct job *job, const struct output_spec *spec,
                      struct error *error)
{
    struct stat file;
    bool exists = stat(output->path, &file) == 0;
    if (exists && S_ISREG(file.st_mode) && is_input(&file, job, spec)) {
        error_set(error, "the outfile %s is also an input", output->path);
        return error_remedy(error, "give it another name");
    }
    if (exists && (output->fd = standard_stream_of(&file)) >= 0)
        return true;
    output->is_own_file = !exists || S_ISREG(file.st_mode);
    output->is_baseline = exists && output->is_own_file && is_among(&file, &job->baseline, 1);
    output->was_created = !exists && lstat(output->path, &file) != 0;
    return open_path(output) ||
           error_set(error, "cannot open the outfile %s: %s", output->path, strerror(errno));
}

/* Documents must not interleave, and a baseline must not give way to a result that may yet fail. */
static bool open_spool(struct output *output, const struct job *job, const struct output_spec *spec,
                       struct error *error)
{
    bool is_document = spec->format == FORMAT_JSON || spec->format == FORMAT_MARKDOWN;
    if (!job->interval || !is_document || !output->is_own_file ||
        !(output->append || output->is_baseline))
        return true;
    output->spool = file_nameless();
    if (output->spool >= 0)
        return true;
    error_set(error, "cannot keep the intervals in %s: %s", file_temporary_folder(),
              strerror(errno));
    return error_remedy(error, "set TMPDIR, or use --format jsonl");
}

bool output_open(struct output *output, struct arena *arena, const struct job *job,
                 const struct output_spec *spec, struct error *error)
{
    *output = (struct output){.fd = STDOUT_FILENO,
                              .spool = -1,
                              .append = spec->append,
                              .is_renewed = spec->format == FORMAT_PROMETHEUS};
    if (spec->file) {
        bool is_shared = spec->append || strncmp(spec->file, "/dev/std", strlen("/dev/std")) == 0;
        output->path = outfile_name(arena, spec->file, is_shared, error);
        return output->path && open_file(output, job, spec, error) &&
               open_spool(output, job, spec, error);
    }
    if (is_writable(STDOUT_FILENO))
        return true;
    error_set(error, "stdout is closed, so the results would be lost");
    return error_remedy(error, "name a file with -o");
}

bool outputs_collide(const struct output *a, const struct output *b)
{
    struct stat one;
    struct stat other;
    return fstat(a->fd, &one) == 0 && fstat(b->fd, &other) == 0 && S_ISREG(one.st_mode) &&
           same_file(&one, &other);
}

const char *output_first_line(const struct output *output, struct arena *arena)
{
    char start[1024];
    int fd = output->is_own_file ? open(output->path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof start - 1);
    file_close(&fd);
    if (size <= 0)
        return NULL;
    start[size] = '\0';
    return arena_strndup(arena, start, strcspn(start, "\r\n"));
}

void output_divert(struct output *output, const char *path)
{
    output->path = path;
}

/* The command may have removed the outfile, as `make clean` does, or moved it. */
static void find_file_again(struct output *output, struct stat *file)
{
    struct stat named;
    if (fstat(output->fd, file) != 0)
        return;
    /* One that is moved after it was begun, as a rotated log, gets the rest. */
    if (output->is_begun ? file->st_nlink > 0
                         : stat(output->path, &named) == 0 && same_file(file, &named))
        return;
    file_close(&output->fd);
    *file = (struct stat){0};
    if (open_path(output))
        fstat(output->fd, file);
}

static void take_file(struct output *output)
{
    if (!output->is_own_file)
        return;
    struct stat file = {0};
    output->is_begun &= !output->is_renewed;
    find_file_again(output, &file);
    /* Where the file system has no locks, O_APPEND still keeps each piece whole. */
    if (output->append && flock(output->fd, LOCK_EX) == 0)
        fstat(output->fd, &file);
    output->start = output->append || output->is_begun ? file.st_size : 0;
}

FILE *output_begin(struct output *output)
{
    if (output->spool < 0)
        take_file(output);
    return piece_begin(&output->piece);
}

static void fail(struct output *output, const char *place, bool takes_back)
{
    struct error error;
    error_set(&error, "cannot write the results to %s: %s", place,
              errno == EBADF && output->path ? "it was removed" : strerror(errno));
    if (takes_back && output->fd >= 0 && ftruncate(output->fd, output->start) != 0)
        error_remedy(&error, "the file may end in part of a result");
    say_error(&error);
    output->has_failed = true;
}

static void land(struct output *output, const char *bytes, size_t size)
{
    bool replaces = output->is_own_file && !output->append && !output->is_begun;
    if (!output->has_failed && !(replaces ? replace_contents(output->path, &output->fd, bytes, size)
                                          : file_write_all(output->fd, bytes, size) &&
                                                (!output->is_own_file || is_flushed(output->fd))))
        fail(output, output->path ? output->path : "stdout", output->is_own_file && !replaces);
    if (output->has_failed)
        file_write_all(STDERR_FILENO, bytes, size);
    if (output->is_own_file && output->append)
        flock(output->fd, LOCK_UN);
    output->is_begun = true;
}

static void land_spool(struct output *output, size_t size)
{
    char *bytes = size > 0 ? mmap(NULL, size, PROT_READ, MAP_SHARED, output->spool, 0) : NULL;
    if (bytes == MAP_FAILED)
        memory_checked(NULL);
    file_close(&output->spool);
    take_file(output);
    land(output, bytes, size);
    munmap(bytes, size);
}

/* False if the piece is still to be written. */
static bool spool_piece(struct output *output, bool is_last)
{
    size_t held = (size_t)lseek(output->spool, 0, SEEK_CUR);
    bool is_held = file_write_all(output->spool, output->piece.bytes, output->piece.size);
    if (!is_held)
        fail(output, file_temporary_folder(), false);
    if (is_last || !is_held)
        land_spool(output, held + (is_held ? output->piece.size : 0));
    return is_held;
}

void output_commit(struct output *output, bool is_last)
{
    piece_end(&output->piece);
    if (output->spool < 0 || !spool_piece(output, is_last))
        land(output, output->piece.bytes, output->piece.size);
    piece_release(&output->piece);
}

bool output_close(struct output *output)
{
    bool holds_nothing = !output->is_begun || (output->has_failed && output->start == 0);
    /* With --append, another pfcount may have it open too. */
    if (output->was_created && holds_nothing && !output->append)
        unlink(output->path);
    if (output->fd > STDERR_FILENO)
        file_close(&output->fd);
    file_close(&output->spool);
    piece_release(&output->piece);
    return !output->has_failed;
}
