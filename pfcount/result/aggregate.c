#include "pfcount/result/aggregate.h"

#include <math.h>
#include <sys/param.h>

#include "pfcount/result/blend.h"
#include "pfcount/result/derive.h"
#include "pfcount/result/runs.h"

/* The rows that have one key once they are projected. */
struct row_group {
    struct point point;
    const struct row **rows;
    size_t count;
};

struct row_groups {
    struct row_group *items;
    size_t count;
};

static const char *cgroup_of(const struct result *result, const struct row *row)
{
    uint32_t cgroup = row->point.at[AXIS_CGROUP];
    return cgroup ? atlas_label(result->atlas, cgroup)->text : NULL;
}

static struct row_groups group_by(struct arena *arena, const struct result *result,
                                  const struct rows *rows, struct projection projection)
{
    struct numbering keys = {.arena = arena};
    struct numbering cgroups = {.arena = arena};
    struct row_groups groups = {0};
    for (size_t i = 0; !(projection.kept & AXIS_BIT(AXIS_CGROUP)) && i < rows->count; i++)
        if (cgroup_of(result, &rows->items[i]))
            numbering_add(&cgroups, key_of_text(cgroup_of(result, &rows->items[i])));
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        /* The intervals of two origins began and ended at different moments. */
        if (row_is_interval(row) && (result->has_trimmed_intervals ||
                                     point_has(&row->point, ORIGIN_AXES & ~projection.kept)))
            continue;
        /* The functions are in their total already, and so is a cgroup in the one above. */
        if (point_has(&row->point, AXIS_BIT(AXIS_FUNCTION) & ~projection.kept) ||
            (cgroup_of(result, row) && cgroup_is_inside(cgroup_of(result, row), &cgroups)))
            continue;
        struct row_key key = {(uint32_t)row->measure->index,
                              result_project(result, row->measure, &row->point, projection)};
        size_t number = numbering_add(&keys, KEY_OF(key));
        if (number >= groups.count)
            ARENA_PUSH(arena, groups.items, groups.count)->point = key.point;
        struct row_group *group = &groups.items[number];
        *ARENA_PUSH(arena, group->rows, group->count) = row;
    }
    return groups;
}

static bool runs_line_up(const struct row_group *group)
{
    for (size_t i = 1; i < group->count; i++)
        if (group->rows[i]->run_count != group->rows[0]->run_count)
            return false;
    return true;
}

static long double fold(const struct row *sum, long double so_far, long double more)
{
    return sum->measure->fold == FOLD_MAX && !isnan(more) ? fmaxl(so_far, more) : so_far + more;
}

/* Run by run where every place has as many; otherwise the means are summed. */
static void sum_runs(struct arena *arena, const struct row_group *group, struct row *sum)
{
    bool by_run = runs_line_up(group);
    sum->run_count = by_run ? group->rows[0]->run_count : 1;
    sum->runs = ARENA_NEW(arena, long double, sum->run_count);
    for (size_t run = 0; run < sum->run_count; run++) {
        sum->runs[run] = quality_has_value(sum->quality) ? 0 : NAN;
        for (size_t i = 0; i < group->count; i++)
            if (!isnan(group->rows[i]->value))
                sum->runs[run] = fold(sum, sum->runs[run],
                                      by_run ? group->rows[i]->runs[run] : group->rows[i]->value);
    }
    runs_summarise(sum);
}

static void sum_group(struct arena *arena, const struct row_group *group, size_t rows_needed,
                      struct row *sum)
{
    struct blend blend = {0};
    sum->point = group->point;
    sum->raw = sum->coverage = 0;
    sum->running_time = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct row *row = group->rows[i];
        blend_add(&blend, arena, row->quality, row->reason);
        sum->raw = fold(sum, sum->raw, isnan(row->value) ? 0 : row->raw);
        sum->coverage += row->coverage;
        sum->running_time += row->running_time;
        sum->spread = fmax(sum->spread, row->spread);
    }
    if (group->count < rows_needed)
        blend_add(&blend, arena, QUALITY_NOT_COUNTED, NULL);
    sum->coverage /= (double)MAX(group->count, rows_needed);
    sum->raw = blend.present.count > 0 ? sum->raw : NAN;
    blend_apply(&blend, sum, "not counted everywhere");
    sum_runs(arena, group, sum);
}

struct origins {
    size_t present, missing;
};

/* A rank that never entered a region has truly counted 0 in it. */
static size_t rows_needed_for(const struct row_group *group, struct origins origins)
{
    if (!point_has(&group->rows[0]->point, ORIGIN_AXES))
        return 0;
    return origins.missing +
           (point_has(&group->point, NESTED_AXES) ? group->count : origins.present);
}

static struct rows sum_events(struct arena *arena, const struct result *result,
                              const struct rows *rows, struct projection projection,
                              struct origins origins)
{
    struct arena scratch = {0};
    struct row_groups groups = group_by(&scratch, result, rows, projection);
    struct rows sums = {0};
    for (size_t i = 0; i < groups.count; i++) {
        const struct row *first = groups.items[i].rows[0];
        if (!measure_is_metric(first->measure))
            sum_group(arena, &groups.items[i], rows_needed_for(&groups.items[i], origins),
                      rows_copy(arena, &sums, first));
    }
    arena_release(&scratch);
    rows_regroup(&sums);
    return sums;
}

struct rows aggregate_rows(struct arena *arena, const struct result *result,
                           struct projection projection)
{
    struct rows sums = sum_events(arena, result, &result->rows, projection, (struct origins){0});
    return derive_metrics(arena, result, &sums);
}

static size_t count_groups(const struct result *result, const struct rows *rows, axis_set kept)
{
    struct arena scratch = {0};
    struct numbering points = {.arena = &scratch};
    for (size_t i = 0; i < rows->count; i++) {
        struct point point =
            point_project(result->atlas, &rows->items[i].point, (struct projection){.kept = kept});
        if (point_has(&point, kept))
            numbering_add(&points, KEY_OF(point));
    }
    arena_release(&scratch);
    return points.count;
}

static struct rows by_origin(struct arena *arena, const struct result *result)
{
    if (!rows_have(&result->rows, INNER_AXES))
        return result->rows;
    return aggregate_rows(arena, result, (struct projection){.kept = ALL_AXES & ~INNER_AXES});
}

/* Of a whole job, at the merge. */
static size_t count_missing_origins(const struct result *result)
{
    size_t present = count_groups(result, &result->rows, ORIGIN_AXES);
    size_t ranks = 0;
    for (size_t i = 0; i < result->rows.count; i++) {
        uint32_t rank = result->rows.items[i].point.at[AXIS_RANK];
        if (rank)
            ranks = MAX(MAX(ranks, rank), (size_t)MAX(result->host.rank_count, 0));
    }
    return ranks - MIN(ranks, present);
}

struct rows aggregate_places(struct arena *arena, const struct result *result)
{
    struct rows parts = by_origin(arena, result);
    if (!rows_have(&parts, ORIGIN_AXES))
        return parts;
    if (rows_have(&parts, AXIS_BIT(AXIS_INTERVAL)))
        notes_add(result->notes, "the sums leave out the intervals, since each rank has its own "
                                 "clock; without --aggregate-results they are kept");
    struct rows sums = sum_events(
        arena, result, &parts, (struct projection){.kept = ALL_AXES & ~SUMMED_AXES},
        (struct origins){count_groups(result, &parts, ORIGIN_AXES), count_missing_origins(result)});
    return derive_metrics(arena, result, &sums);
}

static void add_balance(struct result *result, const struct row_group *group, size_t origins)
{
    const struct row *least = NULL;
    const struct row *most = NULL;
    long double total = 0;
    long double count = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct row *row = group->rows[i];
        if (isnan(row->value) || row->measure->hidden)
            continue;
        least = least && least->value <= row->value ? least : row;
        most = most && most->value >= row->value ? most : row;
        total += row->value;
        count++;
    }
    if (!least || !most)
        return;
    bool is_idle_somewhere = point_has(&group->point, NESTED_AXES) && group->count < origins &&
                             !measure_is_metric(least->measure);
    long double mean = total / (is_idle_somewhere ? count + (origins - group->count) : count);
    long double min = is_idle_somewhere ? 0 : least->value;
    *ARENA_PUSH(result->arena, result->balances, result->balance_count) = (struct balance){
        .event = measure_title(result->arena, least->measure),
        .region = point_text(result->arena, result->atlas, &least->point, NESTED_AXES),
        .case_index = row_case(least),
        .min = min,
        .min_place = is_idle_somewhere
                         ? "a rank that never entered it"
                         : point_text(result->arena, result->atlas, &least->point, SUMMED_AXES),
        .mean = mean,
        .max = most->value,
        .max_place = point_text(result->arena, result->atlas, &most->point, SUMMED_AXES),
        .imbalance = min == most->value ? 0 : (most->value - mean) / fabsl(mean),
    };
}

void aggregate_balances(struct result *result)
{
    struct arena scratch = {0};
    struct rows parts = by_origin(&scratch, result);
    struct row_groups groups = group_by(
        &scratch, result, &parts, (struct projection){.kept = AXIS_BIT(AXIS_CASE) | NESTED_AXES});
    size_t origins = count_groups(result, &parts, ORIGIN_AXES);
    for (size_t i = 0; i < groups.count; i++)
        add_balance(result, &groups.items[i], origins);
    arena_release(&scratch);
}
