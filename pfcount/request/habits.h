/* For those who type what perf stat or hyperfine would take. */
#pragma once

#include "pfcount/request/arguments.h"

/* The argument of one of perf's names, as our own option takes it. */
struct argument habit_translate(struct arena *arena, const struct option_info *option,
                                struct argument argument);
/* If the letter or long name is another tool's, gives our spelling as the remedy, and false. */
bool habit_remedy(const char *name, struct error *error);
/* Refuses, in better words, what would be refused anyway; and hints at what may be a slip. */
bool habits_check(struct arena *arena, const struct arguments *typed, struct strings *hints,
                  struct error *error);
