/* How a top-down tree is shown, and what to do about its bottleneck. */
#pragma once

#include "pfcount/result/result.h"

/* What goes before the node's name; "" for a row of no tree. */
const char *tree_indent(struct arena *arena, const struct row *row, const char *step);
const char *tree_bar(struct arena *arena, const struct row *row, bool in_blocks);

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
