#include "base/notes.h"

#include <stdbool.h>
#include <string.h>

#include "base/limits.h"

static bool has_note(const struct notes *notes, const char *text)
{
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i], text) == 0)
            return true;
    return false;
}

void notes_add(struct notes *notes, const char *format, ...)
{
    if (notes->count > MAX_NOTES)
        return;
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&scratch, format, arguments);
    va_end(arguments);
    if (!has_note(notes, text))
        *ARENA_PUSH(notes->arena, notes->items, notes->count) = arena_strdup(notes->arena, text);
    if (notes->count == MAX_NOTES)
        *ARENA_PUSH(notes->arena, notes->items, notes->count) = "further notes are left out";
    arena_release(&scratch);
}

void notes_append(struct notes *notes, const struct notes *more)
{
    for (size_t i = 0; i < more->count; i++)
        notes_add(notes, "%s", more->items[i]);
}
