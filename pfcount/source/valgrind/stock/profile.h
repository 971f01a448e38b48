/* The profiles that cachegrind and callgrind write. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/notes.h"
#include "base/strings.h"
#include "simulator/board.h"

/* The function of the C library on whose entry callgrind wrote a profile. */
enum dump_cause {
    TRIGGER_NONE,
    TRIGGER_FORK,
    TRIGGER_INNER_FORK, /* _Fork, which fork calls where the C library has both. */
    TRIGGER_VFORK,
    TRIGGER_CLONE,
    TRIGGER_EXEC,
    TRIGGER_COUNT,
};

struct wrapper {
    const char *name;
    enum dump_cause trigger;
};
/* Ends with a zeroed item. */
extern const struct wrapper profile_wrappers[];

enum {
    MAX_PROFILE_COLUMNS = 32
};

struct profile {
    /* Set by the caller. */
    bool by_callgrind;
    struct strings functions; /* The names of the counted function and its clones. */

    uint64_t costs[COST_COUNT];
    unsigned present; /* Bit N for costs[N]. */
    bool complete;
    enum dump_cause trigger;
    char program[512]; /* The first word of the command. */
    bool clones_nest;  /* One of `functions` called another, which switched the counting off. */

    enum cost columns[MAX_PROFILE_COLUMNS];
    size_t column_count;
    const char *caller, *callee; /* Each is one of `functions`, or NULL. */
};

void profile_take_line(struct profile *profile, char *line);

/* False if the file cannot be read, which adds a note, or is damaged or cut short. */
bool profile_read(struct profile *profile, const char *path, struct notes *notes);
