#include "pfcount/result/names.h"

#include <ctype.h>

#include "base/text.h"

/* FNV-1a. */
static size_t hash(const char *name)
{
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (; *name; name++)
        sum = (sum ^ (uint64_t)tolower((unsigned char)*name)) * UINT64_C(0x100000001b3);
    return (size_t)(sum ^ sum >> 32);
}

static size_t *slot_of(const struct names *names, const char *name)
{
    for (size_t i = hash(name);; i++) {
        size_t *slot = &names->slots[i & (names->slot_count - 1)];
        if (*slot == 0 || text_same(names->items[*slot - 1], name))
            return slot;
    }
}

static void enlarge(struct names *names)
{
    names->slot_count = names->slot_count ? 2 * names->slot_count : 16;
    names->slots = ARENA_NEW(names->arena, size_t, names->slot_count);
    for (size_t i = 0; i < names->count; i++)
        *slot_of(names, names->items[i]) = i + 1;
}

size_t names_find(const struct names *names, const char *name)
{
    size_t slot = names->count > 0 ? *slot_of(names, name) : 0;
    return slot > 0 ? slot - 1 : NO_NAME;
}

size_t names_add(struct names *names, const char *name)
{
    if (2 * names->count >= names->slot_count)
        enlarge(names);
    size_t *slot = slot_of(names, name);
    if (*slot == 0) {
        *ARENA_PUSH(names->arena, names->items, names->count) = arena_strdup(names->arena, name);
        *slot = names->count;
    }
    return *slot - 1;
}
