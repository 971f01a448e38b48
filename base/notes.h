/* Remarks for the user that do not stop the work: caveats, warnings, corrections made. */
#pragma once

#include "base/arena.h"

struct notes {
    struct arena *arena;
    const char **items;
    size_t count;
};

/* Adds a note unless it is there already, so that repeated runs say a thing once. */
void notes_add(struct notes *notes, const char *format, ...) PRINTF_LIKE(2, 3);
void notes_append(struct notes *notes, const struct notes *more);
