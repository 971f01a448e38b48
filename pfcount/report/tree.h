/* The bottlenecks of top-down trees, and what to do about them. */
#pragma once

#include "pfcount/result/result.h"

struct bottleneck {
    const struct row *row; /* The first place at which it is one. */
    size_t places;
    const char *next; /* The command that looks deeper. */
};

struct bottlenecks {
    struct bottleneck *items;
    size_t count;
};

/* Each node that is the bottleneck of a whole run, once for each command. */
struct bottlenecks tree_bottlenecks(struct arena *arena, const struct result *result);

/* Two lines on each of those, for people. */
struct strings tree_advice(struct arena *arena, const struct result *result);
