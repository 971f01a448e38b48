/* --only: which cases are meant. */
#pragma once

#include <regex.h>

#include "base/error.h"

struct case_choice {
    bool has_pattern;
    regex_t regex;
};

/* Without a pattern it takes every case. Close it either way. */
bool choice_open(struct case_choice *choice, const char *pattern, struct error *error);
bool choice_takes(const struct case_choice *choice, const char *name);
void choice_close(struct case_choice *choice);
