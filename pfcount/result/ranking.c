#include "pfcount/result/ranking.h"

#include <math.h>
#include <stdlib.h>

#include "pfcount/result/aggregate.h"
#include "pfcount/result/compare.h"
#include "pfcount/result/runs.h"

/* With `like`, its counterpart. */
static const struct row *ranking_row(struct rows rows, const struct row *like)
{
    const struct row *first = NULL;
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = &rows.items[i];
        if (!row_is_whole(row) || measure_is_metric(row->measure) || isnan(row->value))
            continue;
        if (like ? row->measure == like->measure &&
                       points_agree(&row->point, &like->point, PLACE_AXES)
                 : measure_is_wall_time(row->measure))
            return row;
        if (!like && !first && !row->measure->hidden)
            first = row;
    }
    return first;
}

static int by_value(const void *left, const void *right)
{
    const struct placing *a = left;
    const struct placing *b = right;
    int order = ORDER_OF(b->place, a->place);
    if (order == 0 && a->place > 0)
        order = ORDER_OF(a->row.value, b->row.value);
    return order ? order : ORDER_OF(a->case_index, b->case_index);
}

static struct sample relative_sample(const struct row *row)
{
    return (struct sample){row->stddev / row->value, runs_with_value(row)};
}

/* Of the logarithm of their ratio. */
static long double ratio_margin(struct notes *notes, const struct row *row,
                                const struct row *better)
{
    long double margin = welch_margin(relative_sample(row), relative_sample(better), USUAL_TAILS);
    return isnan(margin) ? compare_margin(notes, row, better) / better->value : margin;
}

static bool are_alike(struct notes *notes, const struct row *row, const struct row *better)
{
    if (better->value > 0)
        return logl(row->value / better->value) <= ratio_margin(notes, row, better);
    return row->value - better->value <= compare_margin(notes, row, better);
}

static void place_behind(struct notes *notes, struct placing *placing, const struct placing *best)
{
    const struct row *row = &placing->row;
    placing->lacks_spread = isnan(compare_margin(notes, row, &best->row));
    if (best->row.value > 0) {
        long double factor = expl(ratio_margin(notes, row, &best->row));
        placing->ratio = row->value / best->row.value;
        placing->low = placing->ratio / factor;
        placing->high = placing->ratio * factor;
    }
    if (are_alike(notes, row, &best->row))
        placing->alike = best->case_index;
    else if (are_alike(notes, row, &placing[-1].row))
        placing->alike = placing[-1].case_index;
}

static void rank_sweep(struct result *result, const struct case_map *map, struct span cases)
{
    const struct row *like = NULL;
    size_t first = result->placing_count;
    for (size_t i = cases.first; i < cases.end; i++) {
        const struct row *row = ranking_row(case_map_rows(map, i), like);
        bool is_ranked = row && row->quality != QUALITY_PARTIAL && case_map_is_whole(map, i);
        like = is_ranked ? row : like;
        *ARENA_PUSH(result->arena, result->placings, result->placing_count) = (struct placing){
            NAN, NAN, NAN, row ? *row : (struct row){.value = NAN}, i, is_ranked, NO_NUMBER, false};
    }
    struct placing *best = result->placings + first;
    qsort(best, cases.end - cases.first, sizeof *best, by_value);
    best->ratio = best->place > 0 ? 1 : NAN;
    for (size_t i = 1; i < cases.end - cases.first && best[i].place > 0; i++) {
        best[i].place = i + 1;
        place_behind(result->notes, &best[i], best);
    }
}

static size_t end_of_sweep(const struct result *result, size_t first)
{
    size_t end = first + 1;
    while (end < result->case_count &&
           result->cases[end].command.sweep == result->cases[first].command.sweep)
        end++;
    return end;
}

static bool is_swept(const struct result *result, struct span cases)
{
    for (size_t i = cases.first; i < cases.end; i++)
        if (result->cases[i].command.parameters.count > 0)
            return cases.end - cases.first > 1;
    return false;
}

void ranking_find(struct result *result)
{
    result->placing_count = 0;
    if (!is_swept(result, (struct span){0, result->case_count}))
        return;
    struct arena scratch = {0};
    struct result totals = *result;
    if (rows_have(&result->rows, SUMMED_AXES & ~AXIS_BIT(AXIS_FUNCTION)))
        totals.rows = aggregate_places(result->arena, result);
    const struct case_map *map = case_map_new(&scratch, &totals);
    for (struct span cases = {0}; cases.end < result->case_count;) {
        cases = (struct span){cases.end, end_of_sweep(result, cases.end)};
        if (is_swept(result, cases))
            rank_sweep(result, map, cases);
    }
    arena_release(&scratch);
}

struct span ranking_sweep(const struct result *result, size_t first)
{
    size_t sweep = result->cases[result->placings[first].case_index].command.sweep;
    size_t end = first + 1;
    while (end < result->placing_count &&
           result->cases[result->placings[end].case_index].command.sweep == sweep)
        end++;
    return (struct span){first, end};
}
