#include "pfcount/source/launch/input.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

enum {
    CHUNK_BYTES = 1 << 16
};

struct input input_new(bool many_runs)
{
    struct input input = {.spool = -1, .relay = -1};
    struct stat status;
    if (!many_runs || fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode))
        return input;
    input.start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    input.kind = input.start >= 0 ? INPUT_REWOUND : INPUT_RELAYED;
    return input;
}

static bool cannot_repeat(struct error *error)
{
    error_set(error, "cannot give each run the same standard input: %s", strerror(errno));
    return error_remedy(error, "redirect it from a file, or from /dev/null");
}

static void end_if_all_relayed(struct input *input)
{
    if (input->ended && input->relayed == input->spooled)
        input_end_run(input);
}

bool input_begin_run(struct input *input, int *child_fd, struct error *error)
{
    *child_fd = -1;
    if (input->kind == INPUT_REWOUND)
        return lseek(STDIN_FILENO, input->start, SEEK_SET) >= 0 || cannot_repeat(error);
    if (input->kind == INPUT_UNTOUCHED)
        return true;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_repeat(error);
    *child_fd = ends[0];
    input->relay = ends[1];
    input->relayed = 0;
    fcntl(input->relay, F_SETFL, O_NONBLOCK);
    end_if_all_relayed(input);
    return true;
}

struct pollfd input_wanted(const struct input *input)
{
    if (input->relay < 0 || input->relayed < input->spooled)
        return (struct pollfd){.fd = input->relay, .events = POLLOUT};
    return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
}

static bool open_spool(struct input *input)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/pfcount-input.XXXXXX", file_temporary_folder());
    input->spool = mkostemp(path, O_CLOEXEC);
    return input->spool >= 0 && unlink(path) == 0;
}

static bool spool_more(struct input *input, char *chunk)
{
    ssize_t got = read(STDIN_FILENO, chunk, CHUNK_BYTES);
    if (got <= 0) {
        input->ended = got == 0;
        return got == 0 || errno == EAGAIN;
    }
    input->spooled += got;
    return (input->spool >= 0 || open_spool(input)) &&
           file_write_all(input->spool, chunk, (size_t)got);
}

static bool relay_more(struct input *input, char *chunk)
{
    ssize_t got = pread(input->spool, chunk, CHUNK_BYTES, input->relayed);
    if (got < 0)
        return false;
    ssize_t written = write(input->relay, chunk, (size_t)got);
    if (written >= 0)
        input->relayed += written;
    else if (errno == EPIPE)
        input_end_run(input);
    else if (errno != EAGAIN)
        return false;
    return true;
}

bool input_relay(struct input *input, struct error *error)
{
    char chunk[CHUNK_BYTES];
    if (!(input->relayed < input->spooled ? relay_more : spool_more)(input, chunk)) {
        cannot_repeat(error);
        input_end_run(input);
        return false;
    }
    end_if_all_relayed(input);
    return true;
}

void input_end_run(struct input *input)
{
    file_close(&input->relay);
}

void input_close(struct input *input)
{
    input_end_run(input);
    file_close(&input->spool);
}
