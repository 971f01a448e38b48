#include "base/strings.h"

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
