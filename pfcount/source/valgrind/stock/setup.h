/* Chooses the cheapest way to run Valgrind that gives the costs wanted. */
#pragma once

#include "base/error.h"
#include "pfcount/source/valgrind/stock/profile.h"

/* Each process writes these, with its pid added; callgrind adds .N to all but its last profile. */
#define LOG_PREFIX "log."
#define PROFILE_PREFIX "profile."

struct setup {
    const char *valgrind;
    unsigned costs; /* Bit N for enum cost N. */
    bool by_callgrind;
    struct strings functions; /* Empty to count everywhere. */
    const char *doubt;        /* Why the counts will be only approximate, or NULL. */
    bool function_is_unsure;  /* It may be in code that only the run will load. */
};

/* The program to run, or NULL. */
const char *setup_find_valgrind(struct arena *arena, struct error *error);

/* Fills all that follows `costs`. `function` is that of --function, or NULL. */
bool setup_for_program(struct setup *setup, struct arena *arena, const char *program,
                       const char *function, struct error *error);

const char *const *setup_command_line(const struct setup *setup, struct arena *arena,
                                      const char *folder, const char *const *command);
