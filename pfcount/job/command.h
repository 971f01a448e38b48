/* A command to count. Each is one case of a job. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct command {
    const char *const *argv; /* Ends with NULL. For -c: sh, -c, LINE. */
    const char *line;        /* The LINE of -c, or NULL. */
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
