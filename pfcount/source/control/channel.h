/* --control: the commands of perf stat's protocol, and begin and end. */
#pragma once

#include <poll.h>
#include <stdint.h>

#include "base/error.h"

enum {
    CHANNEL_BYTES = 4096
};

enum verb {
    VERB_ENABLE,
    VERB_DISABLE,
    VERB_BEGIN,
    VERB_END,
    VERB_IDLE, /* It asks only for the acknowledgement. */
    VERB_UNKNOWN,
};

struct directive {
    enum verb verb;
    const char *text; /* The region's name, or all of an unknown command. Valid until the next. */
};

struct channel {
    struct pollfd commands; /* Its fd is -1 after the end of the input. */
    int ack_fd;             /* Or -1. */
    int own_fds[2];         /* Those that pfcount opened, or -1. */
    uint64_t ack_bytes;
    const char *failed_step; /* What could not be done, or NULL. Nothing is obeyed after it. */
    int failure;
    bool is_overlong; /* The line in hand is, and is being passed over. */
    size_t start, end;
    char text[CHANNEL_BYTES + 1];
};

/* `typed` is fifo:CTL[,ACK] or fd:CTL[,ACK]. Close it even if this fails. */
bool channel_open(struct channel *channel, const char *typed, struct error *error);
void channel_close(struct channel *channel);

/* Reads once, if there is anything to read. */
bool channel_fill(struct channel *channel);
/* False when what was read is used up. */
bool channel_next(struct channel *channel, struct directive *directive);

void channel_acknowledge(struct channel *channel);
/* Whether the sender cannot be waiting for the acknowledgements. */
bool channel_is_unheard(const struct channel *channel);
