/* Keys with their values, in the order given: tags, and a case's parameters. */
#pragma once

#include "base/arena.h"

struct pair {
    const char *key, *value;
};

struct pairs {
    struct pair *items;
    size_t count;
};

/* Keeps the pointers. */
void pairs_add(struct arena *arena, struct pairs *pairs, const char *key, const char *value);
/* NULL if there is no such key. */
const char *pairs_value(struct pairs pairs, const char *key);
struct pairs pairs_copy(struct arena *arena, struct pairs pairs);
/* Each as KEY=VALUE; NULL if there are none. */
const char *pairs_text(struct arena *arena, struct pairs pairs, const char *separator);
