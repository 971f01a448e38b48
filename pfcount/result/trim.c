#include "pfcount/result/trim.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "pfcount/result/named.h"

/* What is ranked: the rows of one point, or a single row. */
struct entrant {
    const struct row *first, *end;
    size_t field; /* Those of one field are ranked together. */
    bool is_ranked;
    long double score;
};

struct trimmer {
    const struct result *result;
    const struct trimming *trimming;
    const struct measure *key; /* Or NULL. */
    struct trimmed trimmed;
};

bool trimming_is_on(const struct trimming *trimming)
{
    return trimming->sorts || trimming->hides_zero;
}

bool trimming_check(const struct trimming *trimming, const struct measures *measures,
                    struct error *error)
{
    if (!trimming->key || named_measure(measures, trimming->key))
        return true;
    error_set(error, "--sort: %s is not counted", trimming->key);
    return named_remedy(measures, trimming->key, error);
}

static bool is_shown(const struct result *result, const struct row *row)
{
    return !row->measure->hidden && !(row->point.at[AXIS_FUNCTION] && result->hides_functions);
}

/* A 0 that may be short of the truth, or that was once something else, is worth seeing. */
static bool is_plain_zero(const struct row *row)
{
    return row->value == 0 && row->quality < QUALITY_PARTIAL &&
           !(row->comparison && row->comparison->baseline != 0);
}

/* No value comes last. */
static int by_falling_value(long double a, long double b)
{
    return isnan(a) || isnan(b) ? ORDER_OF(isnan(a) != 0, isnan(b) != 0) : ORDER_OF(b, a);
}

static int by_field_and_score(const void *left, const void *right)
{
    const struct entrant *a = left;
    const struct entrant *b = right;
    int order = ORDER_OF(a->field, b->field);
    order = order ? order : ORDER_OF(b->is_ranked, a->is_ranked);
    if (order || !a->is_ranked)
        return order ? order : ORDER_OF(a->first, b->first);
    order = by_falling_value(a->score, b->score);
    for (ptrdiff_t i = 0; order == 0 && i < a->end - a->first && i < b->end - b->first; i++)
        order = by_falling_value(a->first[i].value, b->first[i].value);
    return order ? order : ORDER_OF(a->first, b->first);
}

static long double score_of(const struct trimmer *trimmer, const struct entrant *entrant)
{
    for (const struct row *row = entrant->first; row < entrant->end; row++)
        if (row->measure == trimmer->key)
            return row->value;
    return NAN;
}

/* Whether it shows events, all of which are 0. */
static bool is_idle(const struct result *result, const struct row *row, const struct row *end)
{
    bool has_events = false;
    for (; row < end; row++) {
        if (measure_is_metric(row->measure) || !is_shown(result, row))
            continue;
        if (!is_plain_zero(row))
            return false;
        has_events = true;
    }
    return has_events;
}

/* A metric may have hidden inputs, and so a value even where all that is shown is 0. */
static bool says_nothing(const struct row *row, bool is_among_zeros)
{
    if (!measure_is_metric(row->measure))
        return is_plain_zero(row);
    return is_among_zeros && (is_plain_zero(row) || row->quality == QUALITY_NOT_COUNTED);
}

static bool has_failed(const struct entrant *entrant)
{
    for (const struct row *row = entrant->first; row < entrant->end; row++)
        if (row->comparison && row->comparison->gate == GATE_FAILED)
            return true;
    return false;
}

static void deal(struct trimmer *trimmer, const struct entrant *entrant, bool is_below_top)
{
    struct trimmed *trimmed = &trimmer->trimmed;
    bool all_zero = is_idle(trimmer->result, entrant->first, entrant->end);
    for (const struct row *row = entrant->first; row < entrant->end; row++) {
        bool is_zero = trimmer->trimming->hides_zero && says_nothing(row, all_zero);
        bool is_left_out = is_shown(trimmer->result, row) && (is_zero || is_below_top);
        struct rows *pile = is_left_out ? &trimmed->left_out : &trimmed->kept;
        pile->items[pile->count++] = *row;
        trimmed->zeros += is_left_out && is_zero;
        trimmed->below_top += is_left_out && !is_zero;
    }
}

/* The axes on which the rows are ranked; none if the events are. */
static axis_set ranked_axes(const struct trimmer *trimmer, const struct rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (is_shown(trimmer->result, &rows->items[i]) &&
            point_has(&rows->items[i].point, PLACE_AXES))
            return PLACE_AXES;
    return trimmer->result->case_count > 1 ? AXIS_BIT(AXIS_CASE) : 0;
}

static size_t field_of(struct numbering *fields, const struct row *row, axis_set ranked)
{
    /* Each origin's intervals are its own, and all totals follow them. */
    axis_set kept = row_is_interval(row) ? (ALL_AXES & ~ranked) | ORIGIN_AXES : ALL_AXES & ~ranked;
    struct point point = point_project(NULL, &row->point, (struct projection){.kept = kept});
    return numbering_add(fields, KEY_OF(point)) + (row_is_interval(row) ? 0 : SIZE_MAX / 2);
}

static size_t enlist(struct arena *arena, const struct trimmer *trimmer, const struct rows *rows,
                     struct entrant **entrants)
{
    struct numbering fields = {.arena = arena};
    axis_set ranked = ranked_axes(trimmer, rows);
    if (rows->count == 0)
        return 0;
    const struct row *last = rows->items + rows->count;
    size_t count = 0;
    for (const struct row *row = rows->items, *end = row; row < last; row = end) {
        bool has_shown = false;
        do
            has_shown |= is_shown(trimmer->result, end++);
        while (end < last && (ranked || !trimmer->trimming->sorts) &&
               points_agree(&row->point, &end->point, ALL_AXES));
        struct entrant *each = ARENA_PUSH(arena, *entrants, count);
        *each = (struct entrant){row, end, field_of(&fields, row, ranked),
                                 has_shown && (ranked ? point_has(&row->point, ranked)
                                                      : !measure_is_metric(row->measure)),
                                 0};
        each->score = ranked ? score_of(trimmer, each) : row->value;
    }
    return count;
}

struct trimmed trim_rows(struct arena *arena, const struct result *result,
                         const struct trimming *trimming, const struct rows *rows)
{
    struct arena scratch = {0};
    struct trimmer trimmer = {result, trimming,
                              .key = trimming->key ? named_measure(&result->measures, trimming->key)
                                                   : NULL};
    for (size_t i = 0; !trimmer.key && i < rows->count; i++)
        if (is_shown(result, &rows->items[i]))
            trimmer.key = rows->items[i].measure;
    trimmer.trimmed.kept.items = ARENA_NEW(arena, struct row, rows->count);
    trimmer.trimmed.left_out.items = ARENA_NEW(arena, struct row, rows->count);
    struct entrant *entrants = NULL;
    size_t count = enlist(&scratch, &trimmer, rows, &entrants);
    if (trimming->sorts && count > 1)
        qsort(entrants, count, sizeof *entrants, by_field_and_score);
    for (size_t i = 0, place = 0; i < count; i++) {
        const struct entrant *each = &entrants[i];
        place = i > 0 && each->field == each[-1].field ? place + 1 : 1;
        deal(&trimmer, each,
             each->is_ranked && trimming->top > 0 && place > trimming->top && !has_failed(each));
    }
    arena_release(&scratch);
    return trimmer.trimmed;
}

struct result *trim_result(const struct result *result, const struct trimming *trimming)
{
    struct arena *arena = result->arena;
    struct result *copy = ARENA_NEW(arena, struct result, 1);
    struct trimmed trimmed = trim_rows(arena, result, trimming, &result->rows);
    *copy = *result;
    copy->rows = trimmed.kept;
    copy->left_out = trimmed.left_out;
    copy->comparisons = ARENA_NEW(arena, struct comparison, result->comparison_count);
    copy->comparison_count = 0;
    for (size_t i = 0; i < copy->rows.count; i++) {
        struct row *row = &copy->rows.items[i];
        if (!row->comparison)
            continue;
        copy->comparisons[copy->comparison_count] = *row->comparison;
        row->comparison = &copy->comparisons[copy->comparison_count++];
        row->comparison->row = row;
    }
    if (trimmed.zeros > 0)
        notes_add(result->notes, "--hide-zero left out %zu row%s", trimmed.zeros,
                  text_plural(trimmed.zeros));
    if (trimmed.below_top > 0)
        notes_add(result->notes, "--top %u left out %zu row%s", trimming->top, trimmed.below_top,
                  text_plural(trimmed.below_top));
    return copy;
}
