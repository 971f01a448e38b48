#include "base/error.h"

#include <stdio.h>
#include <string.h>

static PRINTF_LIKE(3, 0) void format_or_elide(char *text, size_t size, const char *format,
                                              va_list arguments)
{
    static const char ellipsis[] = "...";
    if ((size_t)vsnprintf(text, size, format, arguments) >= size)
        memcpy(text + size - sizeof ellipsis, ellipsis, sizeof ellipsis);
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_or_elide(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    error->remedy[0] = '\0';
    return false;
}

bool error_remedy(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_or_elide(error->remedy, sizeof error->remedy, format, arguments);
    va_end(arguments);
    return false;
}

bool error_context(struct error *error, const char *format, ...)
{
    /* A long name must not push the cause out. */
    char context[sizeof error->cause / 3];
    va_list arguments;
    va_start(arguments, format);
    format_or_elide(context, sizeof context, format, arguments);
    va_end(arguments);
    struct error inner = *error;
    error_set(error, "%s: %s", context, inner.cause);
    return error_remedy(error, "%s", inner.remedy);
}

const char *error_text(struct arena *arena, const struct error *error)
{
    return arena_printf(arena, "%s%s%s", error->cause, error->remedy[0] ? "; " : "", error->remedy);
}
