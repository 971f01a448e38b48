#include "base/numbering.h"

#include <string.h>
#include <sys/param.h>

enum {
    FIRST_SLOTS = 16,
    MOST_SPARE_BYTES = 1 << 16,
};

struct key key_of_text(const char *text)
{
    return (struct key){text, strlen(text) + 1};
}

/* Multiplies by 2^64 over the golden ratio, a word at a time. */
static size_t hash(struct key key)
{
    uint64_t sum = key.size;
    for (size_t done = 0; done < key.size; done += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, (const char *)key.bytes + done, MIN(sizeof word, key.size - done));
        sum = (sum ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        sum ^= sum >> 32;
    }
    return (size_t)(sum * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static uint32_t *slot_of(const struct numbering *numbering, struct key key)
{
    for (size_t i = hash(key);; i++) {
        uint32_t *slot = &numbering->slots[i & (numbering->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const struct key *held = &numbering->keys[*slot - 1];
        if (held->size == key.size && memcmp(held->bytes, key.bytes, key.size) == 0)
            return slot;
    }
}

static void enlarge(struct numbering *numbering)
{
    numbering->slot_count = MAX(2 * numbering->slot_count, FIRST_SLOTS);
    numbering->slots = ARENA_NEW(numbering->arena, uint32_t, numbering->slot_count);
    for (size_t i = 0; i < numbering->count; i++)
        *slot_of(numbering, numbering->keys[i]) = (uint32_t)i + 1;
}

static struct key copy_key(struct numbering *numbering, struct key key)
{
    if (key.size > numbering->spare_size) {
        numbering->spare_size = key.size + MIN(key.size * numbering->count, MOST_SPARE_BYTES);
        numbering->spare = arena_alloc(numbering->arena, numbering->spare_size, 1);
    }
    key.bytes = memcpy(numbering->spare, key.bytes, key.size);
    numbering->spare += key.size;
    numbering->spare_size -= key.size;
    return key;
}

size_t numbering_find(const struct numbering *numbering, struct key key)
{
    uint32_t slot = numbering->count > 0 ? *slot_of(numbering, key) : 0;
    return slot > 0 ? slot - 1 : NO_NUMBER;
}

size_t numbering_add(struct numbering *numbering, struct key key)
{
    if (2 * numbering->count >= numbering->slot_count)
        enlarge(numbering);
    uint32_t *slot = slot_of(numbering, key);
    if (*slot == 0) {
        struct key copy = copy_key(numbering, key);
        *ARENA_PUSH(numbering->arena, numbering->keys, numbering->count) = copy;
        *slot = (uint32_t)numbering->count;
    }
    return *slot - 1;
}
