/* Numbers distinct names from 0, in the order first seen, ignoring letter case. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

#define NO_NAME SIZE_MAX

/* Set `arena` and leave the rest 0. */
struct names {
    struct arena *arena;
    const char **items;
    size_t count;
    size_t *slots; /* Each is a name's number plus 1, or 0. */
    size_t slot_count;
};

size_t names_find(const struct names *names, const char *name);

/* The name's number. A new name is copied. */
size_t names_add(struct names *names, const char *name);
