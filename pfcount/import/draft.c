#include "pfcount/import/draft.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"

enum {
    ROOT_SLOT = sizeof(struct index_header)
};

static int by_name(const void *left, const void *right)
{
    const struct record *a = *(const struct record *const *)left;
    const struct record *b = *(const struct record *const *)right;
    int order = strcasecmp(a->fields[0], b->fields[0]);
    return order ? order : ORDER_OF(a, b);
}

void records_sort(struct records *records)
{
    struct arena scratch = {0};
    struct record *copies = ARENA_NEW(&scratch, struct record, records->count);
    const struct record **order = ARENA_NEW(&scratch, const struct record *, records->count);
    for (size_t i = 0; i < records->count; i++) {
        copies[i] = records->items[i];
        order[i] = &copies[i];
    }
    qsort(order, records->count, sizeof(struct record *), by_name);
    for (size_t i = 0; i < records->count; i++)
        records->items[i] = *order[i];
    arena_release(&scratch);
}

/* Gives the offset of so many new bytes. */
static size_t extend(struct draft *draft, size_t size)
{
    if (!draft->bytes) {
        draft->size = draft->room = ROOT_SLOT + sizeof(uint32_t);
        draft->bytes = arena_alloc(draft->arena, draft->room, 1);
    }
    if (draft->size + size > draft->room) {
        draft->room = 2 * (draft->size + size);
        draft->bytes = arena_resize(draft->bytes, draft->room);
    }
    draft->size += size;
    return draft->size - size;
}

static void set_number(struct draft *draft, size_t offset, size_t number)
{
    uint32_t stored = htole32((uint32_t)number);
    memcpy(draft->bytes + offset, &stored, sizeof stored);
}

static void add_record(struct draft *draft, size_t slot, const struct record *record)
{
    size_t offset = extend(draft, 2 * sizeof(uint32_t));
    size_t start = draft->size;
    for (size_t i = 0; i < COUNT_OF(record->fields); i++) {
        const char *field = record->fields[i] ? record->fields[i] : "";
        size_t at = extend(draft, strlen(field) + 1);
        memcpy(draft->bytes + at, field, strlen(field) + 1);
    }
    uint32_t size = (uint32_t)(draft->size - start);
    set_number(draft, slot, offset);
    set_number(draft, offset, size);
    set_number(draft, offset + sizeof(uint32_t),
               record_checksum((uint32_t)slot, draft->bytes + start, size));
}

const char *draft_add(struct draft *draft, struct records records)
{
    size_t slots = extend(draft, records.count * sizeof(uint32_t));
    for (size_t i = 0; i < records.count; i++)
        add_record(draft, slots + i * sizeof(uint32_t), &records.items[i]);
    return arena_printf(draft->arena, "%zu %zu", slots, records.count);
}

bool draft_has_room(const struct draft *draft, struct error *error)
{
    return draft->size <= MAX_INDEX_BYTES ||
           error_set(error, "the tables are larger than the limit of %d MiB",
                     MAX_INDEX_BYTES >> 20);
}

void draft_finish(struct draft *draft, const struct record *root)
{
    add_record(draft, ROOT_SLOT, root);
    struct index_header header = {INDEX_MAGIC, htole32(INDEX_VERSION),
                                  htole32((uint32_t)draft->size)};
    memcpy(draft->bytes, &header, sizeof header);
}
