/* A list of strings. A zeroed one is empty. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

struct strings {
    const char **items;
    size_t count;
};

/* Keeps the pointer, not a copy. */
void strings_add(struct arena *arena, struct strings *list, const char *text);
void strings_printf(struct arena *arena, struct strings *list, const char *format, ...)
    PRINTF_LIKE(3, 4);

char *strings_join(struct arena *arena, struct strings list, const char *separator);

bool strings_have(struct strings list, const char *text);

/* Ignores letter case, and gives the list's own spelling; or NULL. */
const char *strings_find(struct strings list, const char *text);

/* Copies of the parts of `text` between any of the separators, trimmed; empty ones are left out. */
struct strings strings_split(struct arena *arena, const char *text, const char *separators);

void strings_sort(struct strings *list);
