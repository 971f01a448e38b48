/*
 * Gives every run the same stdin. A file is rewound. A pipe is relayed as the command reads it and
 * kept in a nameless file for later runs, so that one which never ends holds nothing up. Nothing is
 * taken from it until a command has read its first piece, which is only lent.
 */
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/notes.h"

enum input_kind {
    INPUT_UNTOUCHED,
    INPUT_REWOUND,
    INPUT_RELAYED,
};

struct input {
    enum input_kind kind;
    off_t start;
    int spool;
    off_t spooled;
    bool ended;
    int relay; /* The end of this run's pipe that pfcount writes to, or -1. */
    off_t relayed;
    bool is_lending; /* No command has read any yet. */
    size_t lent;     /* Bytes that are both in this run's pipe and still in stdin. */
    char *chunk;
    struct notes *notes;
};

struct input input_new(bool many_runs);
/* In a new process: makes stdin its own. Returns false if it has to do with an empty one. */
bool input_part_from_parent(struct input *input);

/* `child_fd` is the descriptor to give the command, for the caller to close; or -1 for stdin. */
bool input_begin_run(struct input *input, int *child_fd, struct error *error);
/* What to wait for before input_relay. Its fd is -1 if there is nothing to do. */
struct pollfd input_wanted(const struct input *input);
bool input_relay(struct input *input, struct error *error);
void input_end_run(struct input *input);
void input_close(struct input *input);
