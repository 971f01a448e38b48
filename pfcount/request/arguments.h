/* The options of a command line or a suite, in their order and not yet understood. */
#pragma once

#include "base/error.h"
#include "base/strings.h"
#include "pfcount/request/options.h"

struct argument {
    enum option_id id;
    const char *text;   /* NULL if it has none. */
    const char *origin; /* The file and line, for one from a suite. */
    bool is_off;        /* A suite has said no to it. */
};

struct arguments {
    struct argument *items;
    size_t count;
    struct strings operands; /* The files of --report or --history, or the pattern of -l. */
    bool has_dashes;         /* Before the command. */
    char **command;          /* The words that are left, or NULL. */
};

bool arguments_read(struct arena *arena, int argc, char **argv, struct arguments *arguments,
                    struct error *error);
void arguments_add(struct arena *arena, struct arguments *arguments, struct argument argument);
