/* Text with {NAME} in it, and how a shell would read it. ${NAME} and \{NAME} are left alone. */
#pragma once

#include "base/error.h"
#include "base/pairs.h"
#include "base/strings.h"

/* Adds the name in each pair of braces. `text` may be NULL. */
void template_names(struct arena *arena, const char *text, struct strings *names);

const char *template_fill(struct arena *arena, const char *text, struct pairs values);

/* For a shell line, in which each value stays text within one word; NULL where it might not. */
const char *template_fill_line(struct arena *arena, const char *line, struct pairs values,
                               struct error *error);

/* Splits as a shell would, but expands nothing. `*sign` is one that a shell would obey, or 0. */
bool template_split(struct arena *arena, const char *line, struct strings *words, char *sign,
                    struct error *error);
