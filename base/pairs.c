#include "base/pairs.h"

#include <string.h>

#include "base/strings.h"

void pairs_add(struct arena *arena, struct pairs *pairs, const char *key, const char *value)
{
    *ARENA_PUSH(arena, pairs->items, pairs->count) = (struct pair){key, value};
}

const char *pairs_value(struct pairs pairs, const char *key)
{
    for (size_t i = 0; i < pairs.count; i++)
        if (strcmp(pairs.items[i].key, key) == 0)
            return pairs.items[i].value;
    return NULL;
}

struct pairs pairs_copy(struct arena *arena, struct pairs pairs)
{
    struct pairs copy = {0};
    for (size_t i = 0; i < pairs.count; i++)
        pairs_add(arena, &copy, arena_strdup(arena, pairs.items[i].key),
                  arena_strdup(arena, pairs.items[i].value));
    return copy;
}

const char *pairs_text(struct arena *arena, struct pairs pairs, const char *separator)
{
    struct strings words = {0};
    for (size_t i = 0; i < pairs.count; i++)
        strings_printf(arena, &words, "%s=%s", pairs.items[i].key, pairs.items[i].value);
    return pairs.count > 0 ? strings_join(arena, words, separator) : NULL;
}
