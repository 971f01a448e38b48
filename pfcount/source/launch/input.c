#include "pfcount/source/launch/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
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
    input.is_lending = S_ISFIFO(status.st_mode);
    return input;
}

bool input_part_from_parent(struct input *input)
{
    if (input->kind == INPUT_UNTOUCHED)
        return true;
    int fd = input->kind == INPUT_REWOUND ? open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC) : -1;
    bool is_kept = fd >= 0;
    if (!is_kept) {
        fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
        input->kind = INPUT_UNTOUCHED;
    }
    dup2(fd, STDIN_FILENO);
    file_close(&fd);
    return is_kept;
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
    input->lent = 0;
    fcntl(input->relay, F_SETFL, O_NONBLOCK);
    /* A pipe of one buffer is writable again only when all that it held has been read. */
    if (input->is_lending)
        input->is_lending = fcntl(input->relay, F_SETPIPE_SZ, 1) > 0;
    end_if_all_relayed(input);
    return true;
}

struct pollfd input_wanted(const struct input *input)
{
    if (input->relay < 0 || input->lent > 0 || input->relayed < input->spooled)
        return (struct pollfd){.fd = input->relay, .events = POLLOUT};
    return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
}

static bool spool_more(struct input *input, size_t most)
{
    ssize_t got = read(STDIN_FILENO, input->chunk, most);
    if (got <= 0) {
        input->ended = got == 0;
        return got == 0 || errno == EAGAIN;
    }
    if (input->spooled == 0 && !input->is_lending)
        notes_add(input->notes, "took the standard input, to give each run the same; if it is "
                                "not for the command, redirect that from /dev/null");
    input->spooled += got;
    return (input->spool >= 0 || (input->spool = file_nameless()) >= 0) &&
           file_write_all(input->spool, input->chunk, (size_t)got);
}

/* With `while read`, or ssh, stdin is often meant for what comes after pfcount. */
static bool lend(struct input *input)
{
    ssize_t lent = tee(STDIN_FILENO, input->relay, CHUNK_BYTES, SPLICE_F_NONBLOCK);
    if (lent >= 0) {
        input->lent = (size_t)lent;
        input->ended = lent == 0;
    } else if (errno == EPIPE) {
        input_end_run(input);
    } else if (errno != EAGAIN) {
        input->is_lending = false;
    }
    return true;
}

static bool take_what_was_lent(struct input *input)
{
    int unread = 0;
    if (ioctl(input->relay, FIONREAD, &unread) != 0)
        return false;
    if (unread > 0) {
        input_end_run(input);
        return true;
    }
    bool is_spooled = spool_more(input, input->lent);
    input->relayed = input->spooled;
    input->is_lending = false;
    input->lent = 0;
    fcntl(input->relay, F_SETPIPE_SZ, CHUNK_BYTES);
    return is_spooled;
}

static bool relay_more(struct input *input)
{
    ssize_t got = pread(input->spool, input->chunk, CHUNK_BYTES, input->relayed);
    if (got < 0)
        return false;
    ssize_t written = write(input->relay, input->chunk, (size_t)got);
    if (written >= 0)
        input->relayed += written;
    else if (errno == EPIPE)
        input_end_run(input);
    else if (errno != EAGAIN)
        return false;
    return true;
}

static bool move_on(struct input *input)
{
    if (input->is_lending)
        return input->lent > 0 ? take_what_was_lent(input) : lend(input);
    return input->relayed < input->spooled ? relay_more(input) : spool_more(input, CHUNK_BYTES);
}

bool input_relay(struct input *input, struct error *error)
{
    if (!input->chunk)
        input->chunk = memory_checked(malloc(CHUNK_BYTES));
    if (!move_on(input)) {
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
    free(input->chunk);
}
