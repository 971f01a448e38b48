/* The abbreviations that release 1.0 took keep their meaning, whatever options come later. */
#pragma once

#include "base/arena.h"

/* A word such as --per or --sw=5, with its option's name in full; or NULL if it is none of them. */
char *abbreviation_expand(struct arena *arena, const char *word);
