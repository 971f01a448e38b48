#include "pfcount/result/row.h"

#include <math.h>
#include <stdlib.h>

struct row *rows_add(struct arena *arena, struct rows *rows, const struct measure *measure,
                     struct point point)
{
    struct row *row = ARENA_PUSH(arena, rows->items, rows->count);
    row->measure = measure;
    row->point = point;
    row->value = row->raw = row->stddev = row->min = row->median = row->max = NAN;
    row->coverage = row->spread = row->time = NAN;
    return row;
}

struct row *rows_copy(struct arena *arena, struct rows *rows, const struct row *row)
{
    struct row *copy = ARENA_PUSH(arena, rows->items, rows->count);
    *copy = *row;
    copy->comparison = NULL;
    return copy;
}

const struct tree_place *row_tree(const struct row *row)
{
    const struct metric *metric = row->measure->metric;
    return metric && metric->tree.level > 0 ? &metric->tree : NULL;
}

size_t row_case(const struct row *row)
{
    return point_number(&row->point, AXIS_CASE);
}

bool row_is_interval(const struct row *row)
{
    return row->point.at[AXIS_INTERVAL] != 0;
}

bool row_is_whole(const struct row *row)
{
    return !row_is_interval(row) && !row->point.at[AXIS_FUNCTION];
}

bool row_lacks_value(const struct row *row)
{
    return !quality_has_value(row->quality) && !row->measure->may_be_missing;
}

const char *row_lack_words(struct arena *arena, const struct row *row)
{
    return arena_printf(arena, "%s has no value: %s", row->measure->label,
                        row->reason ? row->reason : quality_names[row->quality]);
}

bool rows_have(const struct rows *rows, axis_set any_of)
{
    for (size_t i = 0; i < rows->count; i++)
        if (point_has(&rows->items[i].point, any_of))
            return true;
    return false;
}

struct position {
    size_t case_index, origin;
    double time;
    size_t nest;
    size_t place, row;
};

static int by_position(const void *left, const void *right)
{
    const struct position *a = left;
    const struct position *b = right;
    int order = ORDER_OF(a->case_index, b->case_index);
    order = order ? order : ORDER_OF(a->origin, b->origin);
    order = order ? order : ORDER_OF(a->time, b->time);
    order = order ? order : ORDER_OF(a->nest, b->nest);
    order = order ? order : ORDER_OF(a->place, b->place);
    return order ? order : ORDER_OF(a->row, b->row);
}

size_t place_number(struct numbering *seen, const struct point *point, axis_set on)
{
    if (!point_has(point, on))
        return NO_NUMBER;
    struct projection projection = {.kept = on | AXIS_BIT(AXIS_CASE) | ORIGIN_AXES};
    struct point projected = point_project(NULL, point, projection);
    return numbering_add(seen, KEY_OF(projected));
}

/* In place, one cycle of the permutation at a time. */
static void permute(struct rows *rows, struct position *positions)
{
    for (size_t start = 0; start < rows->count; start++) {
        struct row first = rows->items[start];
        for (size_t to = start; positions[to].row != to;) {
            size_t from = positions[to].row;
            rows->items[to] = from == start ? first : rows->items[from];
            positions[to].row = to;
            to = from;
        }
    }
}

void rows_regroup(struct rows *rows)
{
    struct arena scratch = {0};
    struct numbering seen = {.arena = &scratch};
    struct position *positions = ARENA_NEW(&scratch, struct position, rows->count);
    bool is_sorted = true;
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        positions[i] = (struct position){row_case(row),
                                         place_number(&seen, &row->point, ORIGIN_AXES),
                                         row_is_interval(row) ? row->time : INFINITY,
                                         place_number(&seen, &row->point, NESTED_AXES),
                                         place_number(&seen, &row->point, INNER_AXES),
                                         i};
        is_sorted = is_sorted && (i == 0 || by_position(&positions[i - 1], &positions[i]) < 0);
    }
    if (!is_sorted) {
        qsort(positions, rows->count, sizeof *positions, by_position);
        permute(rows, positions);
    }
    arena_release(&scratch);
}
