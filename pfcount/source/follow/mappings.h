/* What a process has mapped. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/arena.h"

struct mapping {
    uint64_t start, end, offset;
    bool is_code;
    const char *name; /* Empty for anonymous memory. */
};

struct mappings {
    struct mapping *items;
    size_t count;
};

/* None if the task has ended, or may not be read. */
struct mappings mappings_read(struct arena *arena, pid_t task);
/* The one that holds an address, or NULL. */
const struct mapping *mappings_find(struct mappings mappings, uint64_t address);
