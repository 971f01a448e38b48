#include "pfcount/result/aggregate.h"

#include <math.h>
#include <string.h>

#include "pfcount/result/blend.h"
#include "pfcount/result/derive.h"
#include "pfcount/result/pairing.h"
#include "pfcount/result/runs.h"

/* The rows of one event, one from each place that has it. */
struct group {
    const struct row **rows;
    size_t count;
};

struct groups {
    struct group *items;
    size_t count;
};

static struct groups group_rows(struct arena *arena, const struct rows *rows)
{
    struct pairing pairing = pairing_new(arena);
    struct groups groups = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        if (i > 0 && !rows_share_place(row, row - 1))
            pairing_next_pass(&pairing);
        size_t number = pairing_number(&pairing, row, row->command, NULL);
        struct group *group = number < groups.count ? &groups.items[number]
                                                    : ARENA_PUSH(arena, groups.items, groups.count);
        *ARENA_PUSH(arena, group->rows, group->count) = row;
    }
    return groups;
}

static bool runs_line_up(const struct group *group)
{
    for (size_t i = 1; i < group->count; i++)
        if (group->rows[i]->run_count != group->rows[0]->run_count)
            return false;
    return true;
}

/* Run by run where every place has as many; otherwise the means are summed. */
static void sum_runs(struct arena *arena, const struct group *group, struct row *sum)
{
    bool by_run = runs_line_up(group);
    sum->run_count = by_run ? group->rows[0]->run_count : 1;
    sum->runs = ARENA_NEW(arena, long double, sum->run_count);
    for (size_t run = 0; run < sum->run_count; run++) {
        sum->runs[run] = quality_has_value(sum->quality) ? 0 : NAN;
        for (size_t i = 0; i < group->count; i++)
            if (!isnan(group->rows[i]->value))
                sum->runs[run] += by_run ? group->rows[i]->runs[run] : group->rows[i]->value;
    }
    runs_summarise(sum);
}

static void sum_group(struct arena *arena, const struct group *group, size_t places_needed,
                      struct row *sum)
{
    struct blend blend = {0};
    *sum = *group->rows[0];
    sum->place = NULL;
    sum->comparison = NULL;
    sum->raw = sum->coverage = 0;
    sum->running_time = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct row *row = group->rows[i];
        blend_add(&blend, arena, row->quality, row->reason);
        sum->raw += isnan(row->value) ? 0 : row->raw;
        sum->coverage += row->coverage;
        sum->running_time += row->running_time;
        sum->spread = fmaxl(sum->spread, row->spread);
    }
    if (group->count < places_needed)
        blend_add(&blend, arena, QUALITY_NOT_COUNTED, NULL);
    sum->coverage /= fmaxl((long double)group->count, (long double)places_needed);
    sum->raw = blend.present.count > 0 ? sum->raw : NAN;
    blend_apply(&blend, sum, "not counted everywhere");
    sum_runs(arena, group, sum);
}

struct rows aggregate_events(struct arena *arena, const struct rows *rows, size_t places_needed)
{
    struct arena scratch = {0};
    struct groups groups = group_rows(&scratch, rows);
    struct rows sums = {0};
    for (size_t i = 0; i < groups.count; i++)
        if (!groups.items[i].rows[0]->is_metric)
            sum_group(arena, &groups.items[i], places_needed, rows_add(arena, &sums, NULL));
    arena_release(&scratch);
    return sums;
}

struct rows aggregate_result(struct arena *arena, const struct result *result)
{
    if (!rows_have_places(&result->rows))
        return result->rows;
    struct rows sums = aggregate_events(arena, &result->rows, 0);
    return derive_metrics(arena, &result->metrics, &sums, result->notes);
}

static void add_balance(struct result *result, const struct group *group)
{
    const struct row *least = NULL;
    const struct row *most = NULL;
    long double total = 0;
    long double count = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct row *row = group->rows[i];
        if (isnan(row->value) || row->hidden)
            continue;
        least = least && least->value <= row->value ? least : row;
        most = most && most->value >= row->value ? most : row;
        total += row->value;
        count++;
    }
    if (!least || !most)
        return;
    long double mean = total / count;
    *ARENA_PUSH(result->arena, result->balances, result->balance_count) = (struct balance){
        .event = least->event,
        .command = least->command,
        .min = least->value,
        .min_place = least->place,
        .mean = mean,
        .max = most->value,
        .max_place = most->place,
        .imbalance = least->value == most->value ? 0 : (most->value - mean) / fabsl(mean),
    };
}

void aggregate_balances(struct result *result)
{
    struct arena scratch = {0};
    struct groups groups = group_rows(&scratch, &result->rows);
    for (size_t i = 0; i < groups.count; i++)
        add_balance(result, &groups.items[i]);
    arena_release(&scratch);
}
