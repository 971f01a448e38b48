/* Small string helpers. pfcount never calls setlocale, so none depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Both ignore letter case. */
bool text_same(const char *a, const char *b);
bool text_begins(const char *text, const char *prefix);

/* Either may be NULL: text_equal takes that for a value, and text_agrees for an unknown one. */
bool text_equal(const char *a, const char *b);
bool text_agrees(const char *a, const char *b);

/* NULL for NULL. */
const char *text_copy(struct arena *arena, const char *text);
char *text_lower(struct arena *arena, const char *text);

/* The length of the UTF-8 byte order mark that begins `text`, or 0. */
size_t text_bom_length(const char *text);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/* The whole of `text` as decimal or 0x hexadecimal; a leading 0 is not octal. */
bool text_to_u64(const char *text, uint64_t *value);

char *text_join(struct arena *arena, const char *const *items, size_t count, const char *separator);

/* The "s" of a plural. */
const char *text_plural(uint64_t count);

/* Finds the candidate nearest to a misspelt name. Set `typed`, offer each, then read `best`. */
struct nearest {
    const char *typed;
    char best[128]; /* Empty if nothing was near enough. */
    size_t distance;
};
void nearest_offer(struct nearest *nearest, const char *candidate);
