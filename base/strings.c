#include "base/strings.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void strings_add(struct arena *arena, struct strings *list, const char *text)
{
    *ARENA_PUSH(arena, list->items, list->count) = text;
}

void strings_printf(struct arena *arena, struct strings *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add(arena, list, arena_vprintf(arena, format, arguments));
    va_end(arguments);
}

char *strings_join(struct arena *arena, struct strings list, const char *separator)
{
    return text_join(arena, list.items, list.count, separator);
}

bool strings_have(struct strings list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.items[i], text) == 0)
            return true;
    return false;
}

const char *strings_find(struct strings list, const char *text)
{
    for (size_t i = 0; i < list.count; i++)
        if (text_same(list.items[i], text))
            return list.items[i];
    return NULL;
}

struct strings strings_split(struct arena *arena, const char *text, const char *separators)
{
    struct strings parts = {0};
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *part = text_trim(strsep(&rest, separators));
        if (*part)
            strings_add(arena, &parts, part);
    }
    return parts;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, by_text);
}
