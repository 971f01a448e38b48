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
    size_t symbol = breakpoint_claims(name) ? strlen("mem:") : 0;
    size_t symbol_end = symbol;
    if (symbol > 0 && !isdigit((unsigned char)name[symbol])) {
        const char *access = strrchr(name + symbol, ':');
        symbol_end = access && access[-1] != ':' ? (size_t)(access - name) : strlen(name);
    }
    for (size_t i = 0; key[i]; i++)
        if (i < symbol || i >= symbol_end)
            key[i] = (char)(strchr(".:", key[i]) ? '_' : tolower((unsigned char)key[i]));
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
