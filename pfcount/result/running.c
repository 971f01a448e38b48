#include "pfcount/result/running.h"

#include <math.h>

#include "pfcount/result/blend.h"

struct running_total {
    struct row row;
    struct blend blend;
};

struct running {
    struct numbering keys;
    struct running_total *totals;
};

struct running *running_new(struct arena *arena)
{
    struct running *running = ARENA_NEW(arena, struct running, 1);
    running->keys.arena = arena;
    return running;
}

void running_add(struct running *running, const struct rows *interval)
{
    struct arena *arena = running->keys.arena;
    for (size_t i = 0; i < interval->count; i++) {
        const struct row *row = &interval->items[i];
        struct row_key key = {(uint32_t)row->measure->index, row->point};
        key.point.at[AXIS_INTERVAL] = 0;
        size_t known = running->keys.count;
        size_t number = numbering_add(&running->keys, KEY_OF(key));
        if (number == known)
            ARENA_PUSH(arena, running->totals, known)->row =
                (struct row){row->measure, key.point, .value = NAN, .time = NAN};
        struct running_total *total = &running->totals[number];
        if (!measure_accumulates(row->measure)) {
            total->row.value = row->value;
            total->row.quality = row->quality;
            continue;
        }
        if (!isnan(row->value))
            total->row.value = row->value + (isnan(total->row.value) ? 0 : total->row.value);
        blend_add(&total->blend, arena, row->quality, NULL);
        blend_apply(&total->blend, &total->row, NULL);
    }
}

struct rows running_rows(struct arena *arena, const struct running *running)
{
    struct rows rows = {0};
    for (size_t i = 0; i < running->keys.count; i++)
        rows_copy(arena, &rows, &running->totals[i].row);
    rows_regroup(&rows);
    return rows;
}
