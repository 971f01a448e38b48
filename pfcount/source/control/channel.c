#include "pfcount/source/control/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

enum {
    COMMANDS,
    ACKS,
};

static const struct {
    char word[9];
    enum verb verb;
} verbs[] = {
    {"enable", VERB_ENABLE}, {"disable", VERB_DISABLE}, {"begin", VERB_BEGIN},
    {"end", VERB_END},       {"ping", VERB_IDLE},       {"stop", VERB_IDLE},
    {"snapshot", VERB_IDLE}, {"evlist", VERB_IDLE},
};

/* For both directions, so that neither side's open waits for the other's. */
static bool open_fifo(const char *path, int *fd, struct error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_fifo = exists && S_ISFIFO(status.st_mode);
    if (exists && !is_fifo)
        error_set(error, "%s is not a FIFO", path);
    else if ((*fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0)
        error_set(error, "cannot open %s: %s", path, strerror(errno));
    return *fd >= 0 || (!is_fifo && error_remedy(error, "make it first, with mkfifo"));
}

static bool take_descriptor(const char *typed, int useless_mode, int *fd, struct error *error)
{
    uint64_t number = 0;
    if (!text_to_u64(typed, &number) || number > INT_MAX)
        return error_set(error, "'%s' is not the number of a descriptor", typed);
    int flags = fcntl((int)number, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == useless_mode || fcntl((int)number, F_GETFD) != 0) {
        error_set(error, "descriptor %s is not open for %s", typed,
                  useless_mode == O_WRONLY ? "reading" : "writing");
        return error_remedy(error, "open it first, as with exec %s<>FIFO in a shell", typed);
    }
    *fd = (int)number;
    return true;
}

static bool are_one_pipe(int a, int b)
{
    struct stat first;
    struct stat second;
    return fstat(a, &first) == 0 && fstat(b, &second) == 0 && S_ISFIFO(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool open_ends(struct channel *channel, bool is_fifo, char *names, struct error *error)
{
    int *const ends[] = {&channel->commands.fd, &channel->ack_fd};
    for (size_t end = COMMANDS; names && end <= ACKS; end++) {
        const char *name = end == COMMANDS ? strsep(&names, ",") : names;
        if (!(is_fifo
                  ? open_fifo(name, ends[end], error)
                  : take_descriptor(name, end == COMMANDS ? O_WRONLY : O_RDONLY, ends[end], error)))
            return false;
        channel->own_fds[end] = is_fifo ? *ends[end] : -1;
    }
    return !are_one_pipe(channel->commands.fd, channel->ack_fd) ||
           error_set(error, "the acknowledgements need a pipe of their own");
}

bool channel_open(struct channel *channel, const char *typed, struct error *error)
{
    *channel = (struct channel){{-1, POLLIN, 0}, -1, .own_fds = {-1, -1}};
    bool is_fifo = text_begins(typed, "fifo:");
    if (!is_fifo && !text_begins(typed, "fd:")) {
        error_set(error, "--control: '%s' is no channel", typed);
        return error_remedy(error, "write fifo:CTL[,ACK] or fd:CTL[,ACK]");
    }
    struct arena scratch = {0};
    bool is_open =
        open_ends(channel, is_fifo, arena_strdup(&scratch, strchr(typed, ':') + 1), error);
    arena_release(&scratch);
    return is_open || error_context(error, "--control");
}

void channel_close(struct channel *channel)
{
    file_close(&channel->own_fds[COMMANDS]);
    file_close(&channel->own_fds[ACKS]);
}

/* A descriptor that was handed over is shared, so it must not be made non-blocking. */
static bool is_ready(int fd, short events)
{
    return poll(&(struct pollfd){fd, events, 0}, 1, 0) == 1;
}

/* The end of the acknowledgements frees a sender that waits for one. */
static bool give_up(struct channel *channel, const char *step)
{
    channel->failed_step = step;
    channel->failure = errno;
    channel->commands.fd = channel->ack_fd = -1;
    file_close(&channel->own_fds[ACKS]);
    return false;
}

bool channel_fill(struct channel *channel)
{
    if (!is_ready(channel->commands.fd, POLLIN))
        return false;
    memmove(channel->text, channel->text + channel->start, channel->end - channel->start);
    channel->end -= channel->start;
    channel->start = 0;
    if (channel->end == CHANNEL_BYTES) {
        channel->is_overlong = true;
        channel->end = 0;
    }
    ssize_t got =
        read(channel->commands.fd, channel->text + channel->end, CHANNEL_BYTES - channel->end);
    if (got < 0 && errno != ECONNRESET)
        return errno != EAGAIN && give_up(channel, "read a command");
    if (got <= 0) {
        channel->commands.fd = -1;
        channel->text[channel->end] = '\n';
    }
    channel->end += got > 0 ? (size_t)got : 1;
    channel->text[channel->end] = '\0';
    return true;
}

static struct directive directive_of(char *line)
{
    size_t length = strcspn(line, " \t");
    const char *name = line + length + strspn(line + length, " \t");
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        bool takes_name = verbs[i].verb == VERB_BEGIN || verbs[i].verb == VERB_END;
        if (length == strlen(verbs[i].word) && text_begins(line, verbs[i].word) &&
            (verbs[i].verb == VERB_IDLE || takes_name == (*name != '\0')))
            return (struct directive){verbs[i].verb, name};
    }
    return (struct directive){VERB_UNKNOWN, line};
}

bool channel_next(struct channel *channel, struct directive *directive)
{
    while (channel->start < channel->end) {
        char *line = channel->text + channel->start;
        size_t length = strcspn(line, "\n");
        bool is_ended = channel->start + length < channel->end;
        /* perf needs no line end, but a name may come in pieces. */
        enum verb so_far = is_ended ? VERB_UNKNOWN : directive_of(line).verb;
        if (!is_ended && (so_far == VERB_BEGIN || so_far == VERB_END || so_far == VERB_UNKNOWN))
            return false;
        channel->start += length + is_ended;
        line[length] = '\0';
        line = text_trim(line + text_bom_length(line));
        bool was_overlong = channel->is_overlong;
        channel->is_overlong = false;
        *directive = was_overlong ? (struct directive){VERB_UNKNOWN, "(over 4,095 bytes)"}
                                  : directive_of(line);
        if (*line || was_overlong)
            return true;
    }
    return false;
}

/* perf sends the NUL too, and some harnesses read all five bytes. */
void channel_acknowledge(struct channel *channel)
{
    static const char ack[] = "ack\n";
    if (!is_ready(channel->ack_fd, POLLOUT))
        return;
    if (write(channel->ack_fd, ack, sizeof ack) > 0)
        channel->ack_bytes += sizeof ack;
    else if (errno != EAGAIN && errno != EPIPE && errno != ECONNRESET)
        give_up(channel, "acknowledge a command");
}

bool channel_is_unheard(const struct channel *channel)
{
    int unread = 0;
    struct stat status;
    return channel->ack_fd < 0 ||
           (channel->ack_bytes > 0 && fstat(channel->ack_fd, &status) == 0 &&
            S_ISFIFO(status.st_mode) && ioctl(channel->ack_fd, FIONREAD, &unread) == 0 &&
            (uint64_t)unread >= channel->ack_bytes);
}
