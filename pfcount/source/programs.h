/* --exec-pattern and --exec-exclude-pattern: which of a command's programs are counted. */
#pragma once

#include <regex.h>

#include "base/error.h"
#include "base/notes.h"
#include "pfcount/measure/scope.h"

#define NO_PROGRAM_REASON "no program that ran was chosen"

/* A zeroed choice is closed, and takes every program. */
struct program_choice {
    const char *patterns[2]; /* To count and to leave out; either may be NULL. */
    regex_t regexes[2];
    struct notes chosen, passed_over; /* Their base names. */
    bool has_chosen;                  /* In this run. */
};

bool programs_open(struct program_choice *choice, struct arena *arena, const struct scope *scope,
                   struct error *error);
void programs_close(struct program_choice *choice);

/* `path` is as exec was given it. */
bool programs_choose(struct program_choice *choice, const char *path);

/* After a run. False, with a note, if it chose none. */
bool programs_end_run(struct program_choice *choice, struct notes *notes);
