#include "pfcount/result/view.h"

#include "base/text.h"
#include "pfcount/measure/level.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/derive.h"

static void replace_rows(struct result *result, struct rows rows)
{
    result->rows = rows;
    result->balance_count = 0;
    result_forget_verdicts(result);
}

static bool check_inputs(const struct metric *metric, const struct result *result,
                         struct error *error)
{
    const struct measures *measures = &result->measures;
    const char *lacking = measure_bind(result->arena, measures, &(struct measure){0}, metric);
    if (!lacking)
        return true;
    struct strings events = {0};
    for (size_t i = 0; i < measures->count; i++)
        if (!measure_is_metric(measures->items[i]))
            strings_add(result->arena, &events, measures->items[i]->label);
    error_set(error, "cannot compute %s: it has no event %s", metric->name, lacking);
    return error_remedy(error, "its events are: %s", strings_join(result->arena, events, ", "));
}

static bool is_among(const struct metric *metric, const struct metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (text_same(metrics->items[i].name, metric->name))
            return true;
    return false;
}

/* The events, the saved metrics that are not replaced, and then the added ones. */
static void renew_measures(struct result *result, const struct metrics *added)
{
    struct measures old = result->measures;
    struct measures *measures = &result->measures;
    *measures = (struct measures){0};
    for (size_t i = 0; i < old.count; i++) {
        if (measure_is_metric(old.items[i]))
            continue;
        old.items[i]->index = measures->count;
        *ARENA_PUSH(result->arena, measures->items, measures->count) = old.items[i];
    }
    for (size_t i = 0; i < old.count; i++)
        if (old.items[i]->metric && !is_among(old.items[i]->metric, added))
            measures_add(result->arena, measures, *old.items[i]);
    for (size_t i = 0; i < added->count; i++)
        measures_add(result->arena, measures, measure_of_metric(result->arena, &added->items[i]));
    measures_bind_all(result->arena, measures);
}

bool view_add_metrics(struct result *result, const struct metrics *added, struct error *error)
{
    if (added->count == 0)
        return true;
    for (size_t i = 0; i < added->count; i++)
        if (!check_inputs(&added->items[i], result, error))
            return false;
    struct rows events = {result->rows.items, 0};
    for (size_t i = 0; i < result->rows.count; i++)
        if (!measure_is_metric(result->rows.items[i].measure))
            events.items[events.count++] = result->rows.items[i];
    renew_measures(result, added);
    replace_rows(result, derive_metrics(result->arena, result, &events));
    return true;
}

static void replace_with_sums(struct result *result, struct rows sums)
{
    if (result->has_trimmed_intervals)
        notes_add(result->notes,
                  "the sums leave out the intervals, of which --top saved only some rows");
    replace_rows(result, sums);
}

void view_aggregate(struct result *result)
{
    if (rows_have(&result->rows, SUMMED_AXES))
        replace_with_sums(result, aggregate_places(result->arena, result));
}

bool view_by_level(struct result *result, axis_set level, struct error *error)
{
    if (!rows_have(&result->rows, MACHINE_AXES) || result->topology.count == 0) {
        error_set(error, "--per-%s needs a result with rows for CPUs, and one machine's topology",
                  level_name(level));
        return error_remedy(
            error,
            "save one with -A, or give the files of the ranks; release 1.0 saved no topology");
    }
    struct rows sums =
        aggregate_rows(result->arena, result, (struct projection){ALL_AXES, .level = level});
    for (size_t i = 0; i < sums.count; i++) {
        const struct row *row = &sums.items[i];
        axis_set own = level_of_point(&row->point);
        if (!own || own == level || row->measure->extent != EXTENT_CPU ||
            measure_is_metric(row->measure))
            continue;
        error_set(error, "--per-%s cannot divide this result's sums by %s", level_name(level),
                  level_name(own));
        return error_remedy(error, "save one with -A");
    }
    replace_with_sums(result, sums);
    return true;
}

void view_by_program(struct result *result)
{
    for (size_t i = 0; i < result->rows.count; i++) {
        uint32_t task = result->rows.items[i].point.at[AXIS_TASK];
        if (task && atlas_label(result->atlas, task)->pid != 0) {
            struct projection by_program = {ALL_AXES, .by_program = true};
            replace_with_sums(result, aggregate_rows(result->arena, result, by_program));
            return;
        }
    }
}
