/* Answers the scripts in completion/, so that every shell completes from the table of options. */
#pragma once

#include <stdio.h>

#include "base/strings.h"

#define COMPLETION_WORD "--complete-words"

/*
 * `words` are the arguments up to the cursor, and the last may be empty.
 * The first line of the answer is one of these:
 *
 *     words       Each further line is a whole word, perhaps with a tab and what it means.
 *     files N     A file's name begins after N bytes of the last word.
 *     command N   Word N, from 0, is the command.
 */
int completion_print(struct arena *arena, struct strings words, FILE *out);
