/* A hash table that numbers distinct keys from 0, in the order first seen. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

#define NO_NUMBER SIZE_MAX

struct key {
    const void *bytes;
    size_t size;
};

/* Set `arena` and leave the rest 0. */
struct numbering {
    struct arena *arena;
    struct key *keys; /* Copies, which never move, and are not aligned. */
    size_t count;
    uint32_t *slots; /* Each is a key's number plus 1, or 0. */
    size_t slot_count;
    char *spare;
    size_t spare_size;
};

/* Its NUL is a part of the key, so the copy is a string too. */
struct key key_of_text(const char *text);
/* For an object without padding. */
#define KEY_OF(object) ((struct key){&(object), sizeof(object)})

size_t numbering_find(const struct numbering *numbering, struct key key);
size_t numbering_add(struct numbering *numbering, struct key key);
