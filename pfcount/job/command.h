/* A command to count. Each is one case of a job. */
#pragma once

#include <stdbool.h>

#include "base/pairs.h"

struct command {
    const char *const *argv; /* Ends with NULL. For -c: sh, -c, LINE. */
    const char *line;        /* The LINE of -c, or NULL. */
    const char *name;        /* NULL, or different from that of every other case. */
    struct pairs parameters;
    size_t sweep;                          /* Cases with parameters are ranked within this. */
    const char *setup, *prepare, *cleanup; /* Shell lines, or NULL. They are not saved. */
};

struct commands {
    struct command *items;
    size_t count;
};

struct command shell_command(struct arena *arena, const char *line);
struct command command_copy(struct arena *arena, const struct command *command);
bool commands_equal(const struct command *a, const struct command *b);

/* As a shell would take it. */
const char *command_text(struct arena *arena, const struct command *command);
const char *shell_word(struct arena *arena, const char *word);

/* Its name, or else its text. */
const char *command_name(struct arena *arena, const struct command *command);
