#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool text_same(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

bool text_begins(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_agrees(const char *a, const char *b)
{
    return !a || !b || strcmp(a, b) == 0;
}

const char *text_copy(struct arena *arena, const char *text)
{
    return text ? arena_strdup(arena, text) : NULL;
}

char *text_lower(struct arena *arena, const char *text)
{
    char *lower = arena_strdup(arena, text);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return lower;
}

size_t text_bom_length(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return text_begins(text, mark) ? strlen(mark) : 0;
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_to_u64(const char *text, uint64_t *value)
{
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, text_begins(text, "0x") ? 16 : 10);
    return errno == 0 && *end == '\0';
}

char *text_join(struct arena *arena, const char *const *items, size_t count, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(items[i]) + strlen(separator);
    char *text = arena_alloc(arena, size, 1);
    char *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), items[i]);
    return text;
}

const char *text_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

enum {
    NAME_SIZE = sizeof((struct nearest *)0)->best
};

static int folded(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

/* Letters added, dropped, replaced, or swapped with a neighbour. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t rows[3][NAME_SIZE];
    size_t i = 0;
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (; a[i]; i++) {
        const size_t *before_last = rows[(i + 2) % 3];
        const size_t *last = rows[i % 3];
        size_t *row = rows[(i + 1) % 3];
        row[0] = i + 1;
        for (size_t j = 0; j < b_length; j++) {
            row[j + 1] =
                MIN(last[j] + (folded(a[i]) != folded(b[j])), MIN(last[j + 1], row[j]) + 1);
            if (i > 0 && j > 0 && folded(a[i]) == folded(b[j - 1]) &&
                folded(a[i - 1]) == folded(b[j]))
                row[j + 1] = MIN(row[j + 1], before_last[j - 1] + 1);
        }
    }
    return rows[i % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t typed_length = strlen(nearest->typed);
    size_t length = strlen(candidate);
    size_t too_far = nearest->best[0] ? nearest->distance : MAX(typed_length / 3, 2) + 1;
    if (length >= NAME_SIZE || MAX(length, typed_length) - MIN(length, typed_length) >= too_far)
        return;
    size_t distance = edit_distance(nearest->typed, candidate, length);
    if (distance < too_far && distance < length) {
        memcpy(nearest->best, candidate, length + 1);
        nearest->distance = distance;
    }
}
