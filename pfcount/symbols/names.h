/* The forms in which a symbol of C++ or Rust may be written. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct name_forms {
    const char *mangled; /* Less any suffix. */
    const char *full;    /* That, as nm -C prints it. */
    const char *plain;   /* Without the parameters, result, tags and anonymous namespaces. */
    const char *suffix;  /* Of a clone or a version, as in .isra.0 or @V2. */
};

/* For a name that is not mangled, the three are the same. */
struct name_forms name_forms(struct arena *arena, const char *symbol);

/* Spaces do not matter. */
bool name_is(const struct name_forms *forms, const char *typed);
bool name_matches(const struct name_forms *forms, const char *pattern);

/* Whether two names at one address mean the same function, as write and __write do. */
bool names_are_aliases(struct arena *arena, const char *a, const char *b);
