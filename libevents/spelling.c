#include "libevents/spelling.h"

#include <ctype.h>
#include <string.h>

#include "libevents/breakpoint.h"
#include "libevents/modifiers.h"

const char *spelling_with_side(struct arena *arena, const char *name, bool guest, bool host)
{
    return guest == host ? name : arena_printf(arena, "%s:%s", name, guest ? "G" : "H");
}

/* A unit mask is joined to its event by any of three signs. A symbol's letter case matters. */
static const char *fold(struct arena *arena, const char *name)
{
    char *key = arena_strdup(arena, name);
    const char *symbol = breakpoint_claims(name) ? key + strlen("mem:") : NULL;
    const char *symbol_end =
        symbol && !isdigit((unsigned char)*symbol) ? strrchr(key, ':') : symbol;
    if (symbol && (symbol_end < symbol || (symbol_end > symbol && symbol_end[-1] == ':')))
        symbol_end = key + strlen(key);
    for (char *letter = key; *letter; letter++)
        if (!symbol || letter < symbol || letter >= symbol_end)
            *letter = (char)(strchr(".:", *letter) ? '_' : tolower((unsigned char)*letter));
    return key;
}

struct spelling spelling_of(struct arena *arena, const char *name)
{
    struct modifiers modifiers = {0};
    const char *plain = strpbrk(name, ":/") ? modifiers_strip(arena, name, &modifiers) : name;
    const char *generic = generic_event_name(plain);
    const char *key = fold(arena, generic ? generic : plain);
    return (struct spelling){
        .key = spelling_with_side(arena, key, modifiers.guest, modifiers.host),
        .name = spelling_with_side(arena, plain, modifiers.guest, modifiers.host),
        .levels = modifiers.levels,
    };
}

bool spellings_match(const struct spelling *a, const struct spelling *b)
{
    return a->levels == b->levels && strcmp(a->key, b->key) == 0;
}
