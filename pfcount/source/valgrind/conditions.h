/* What a simulated command is given: its environment and its limits. */
#pragma once

#include "pfcount/source/valgrind/simulation.h"

/* For the source's simulator, in which it records the environment and the shell. */
char **conditions_environment(struct source *source);

/* The options that any tool needs, `program` first. */
struct strings conditions_options(struct arena *arena, const char *program);

/* As child_start. */
bool conditions_start(const struct source *source, const char *const *argv, char **environment,
                      struct child *child, struct error *error);

/* The soft limit on open files that the command is to see. */
uint32_t conditions_file_limit(void);
