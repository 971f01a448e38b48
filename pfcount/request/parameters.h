/* --param: a name and its values. */
#pragma once

#include "base/error.h"
#include "base/strings.h"

struct parameter {
    const char *name;
    struct strings values;
};

struct parameters {
    struct parameter *items;
    size_t count;
};

/* NAME=a,b,c, where a backslash keeps a comma; any of those may be FIRST..LAST[:STEP]. */
bool parameters_add(struct arena *arena, struct parameters *parameters, const char *text,
                    struct error *error);
