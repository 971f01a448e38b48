#include "pfcount/result/pairing.h"

#include <stdlib.h>
#include <string.h>

#include "libevents/event.h"

struct key_use {
    size_t pass;
    size_t count;
};

const char *pairing_name(struct arena *arena, const char *event)
{
    unsigned levels = 0;
    const char *name = event_name_without_levels(arena, event, &levels);
    const char *generic = generic_event_name(name);
    return arena_printf(arena, "%s:%u", generic ? generic : name, levels);
}

struct pairing pairing_new(struct arena *arena)
{
    return (struct pairing){.keys.arena = arena, .numbered.arena = arena};
}

void pairing_next_pass(struct pairing *pairing)
{
    pairing->pass++;
}

static size_t earlier_uses(struct pairing *pairing, size_t key, bool is_new)
{
    if (is_new)
        pairing->uses = arena_grow(pairing->keys.arena, pairing->uses, key, sizeof *pairing->uses);
    struct key_use *use = &pairing->uses[key];
    if (use->pass != pairing->pass)
        *use = (struct key_use){.pass = pairing->pass};
    return use->count++;
}

size_t pairing_number(struct pairing *pairing, const struct row *row, size_t command,
                      const char *place)
{
    struct arena scratch = {0};
    place = place ? place : "";
    const char *text =
        arena_printf(&scratch, "%zu %a %d %zu %s%s", command, (double)row->time, row->is_metric,
                     strlen(place), place, pairing_name(&scratch, row->event));
    size_t known = pairing->keys.count;
    size_t key = names_add(&pairing->keys, text);
    size_t use = earlier_uses(pairing, key, key == known);
    size_t number = names_add(&pairing->numbered, arena_printf(&scratch, "%zu %zu", key, use));
    arena_release(&scratch);
    return number;
}

struct position {
    const struct row *row;
    size_t place; /* In the order first seen, with no place last. */
};

static int by_group(const void *left, const void *right)
{
    const struct position *a = left;
    const struct position *b = right;
    if (a->row->command != b->row->command)
        return a->row->command < b->row->command ? -1 : 1;
    if (!rows_share_period(a->row, b->row))
        return a->row->time < b->row->time || !row_is_interval(b->row) ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

void rows_regroup(struct arena *arena, struct rows *rows)
{
    struct arena scratch = {0};
    struct names places = {.arena = &scratch};
    struct position *positions = ARENA_NEW(&scratch, struct position, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        positions[i] =
            (struct position){row, row->place ? names_add(&places, row->place) : NO_NAME};
    }
    qsort(positions, rows->count, sizeof *positions, by_group);
    struct row *sorted = ARENA_NEW(arena, struct row, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        sorted[i] = *positions[i].row;
    rows->items = sorted;
    arena_release(&scratch);
}
