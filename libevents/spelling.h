/* What can be told of a name without looking it up. None of this does any I/O. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct spelling {
    /* The same for a name's aliases, letter cases and ways to join a unit mask. */
    const char *key;
    const char *name; /* As typed, less the levels. */
    unsigned levels;  /* Those that its modifiers name, or 0. */
};

struct spelling spelling_of(struct arena *arena, const char *name);

bool spellings_match(const struct spelling *a, const struct spelling *b);

/* Adds :G or :H to a name that counts in guests or in the host alone. */
const char *spelling_with_side(struct arena *arena, const char *name, bool guest, bool host);
