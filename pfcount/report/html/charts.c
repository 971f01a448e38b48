#include "pfcount/report/html/charts.h"

#include <math.h>

#include "pfcount/report/comparison_grids.h"
#include "pfcount/report/html/page.h"
#include "pfcount/report/html/row_plots.h"
#include "pfcount/report/html/strips.h"
#include "pfcount/report/number.h"
#include "pfcount/report/tree.h"
#include "pfcount/report/words.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/case_map.h"

enum {
    MOST_RUN_CHARTS = 8,
    MOST_TREES = 8,
};

/* Its case and place, as far as they tell it from others, and then `last`, which may be NULL. */
static const char *label_of(const struct writer *writer, const struct row *row, const char *last)
{
    const struct result *result = writer->result;
    const char *place = result_place(writer->scratch, result, row);
    struct strings words = {0};
    if (result_shows_cases(result) || (!place && !last))
        strings_add(writer->scratch, &words,
                    result_case_name(writer->scratch, result, row_case(row)));
    if (place)
        strings_add(writer->scratch, &words, place);
    if (last)
        strings_add(writer->scratch, &words, last);
    return strings_join(writer->scratch, words, " · ");
}

static void add_comparison(const struct writer *writer, struct strips *strips,
                           const struct comparison *comparison)
{
    struct arena *arena = writer->scratch;
    bool is_gated = comparison->gate != GATE_NONE;
    struct strip *strip = strips_add(
        arena, strips,
        label_of(writer, comparison->row, measure_title(arena, comparison->row->measure)),
        100 * comparison->change);
    strip->low = 100 * comparison->low;
    strip->high = 100 * comparison->high;
    strip->limit = is_gated ? 100 * comparison->limit : NAN;
    strip->tone = !is_gated                         ? comparison_tone(comparison)
                  : comparison->gate == GATE_FAILED ? TONE_BAD
                                                    : TONE_PLAIN;
    const char *verdict = is_gated ? gate_names[comparison->gate] : comparison_verdict(comparison);
    strip->text = words_with_quality(
        arena, arena_printf(arena, "%s, %s", number_change(arena, comparison->change), verdict),
        comparison->quality);
}

void chart_comparisons(const struct writer *writer)
{
    const struct result *result = writer->result;
    struct span *of_case = ARENA_NEW(writer->scratch, struct span, result_cases(result));
    bool has_gate = false;
    for (size_t i = 0; i < result->comparison_count; i++) {
        span_include(&of_case[row_case(result->comparisons[i].row)], i);
        has_gate |= result->comparisons[i].gate != GATE_NONE;
    }
    struct strips strips = {
        result->against_baseline ? "Change from the baseline" : "Change from the first command",
        "change", "%",
        has_gate ? "A dot is the change, a whisker its 95% interval, and a dashed line the limit."
                 : "A dot is the change, and a whisker its 95% interval.",
        .has_zero = true};
    for (size_t turn = 0; turn < result->verdict_count; turn++) {
        size_t index = result->verdicts[turn].case_index;
        struct span span = index == NO_NUMBER ? (struct span){0} : of_case[index];
        for (size_t i = span.first; i < span.end; i++)
            if (!has_gate || !result_is_suite(result) || result->comparisons[i].gate != GATE_NONE)
                add_comparison(writer, &strips, &result->comparisons[i]);
    }
    strips_draw(writer->out, writer->scratch, &strips);
}

/* The cases of a suite are of all sizes, so each is drawn against its own mean. */
static void add_runs(const struct writer *writer, struct strips *strips, const struct row *row)
{
    struct arena *arena = writer->scratch;
    bool is_relative = writer->result->suite != NULL;
    long double origin = is_relative ? row->value : 0;
    long double scale = is_relative && row->value != 0 ? 100 / fabsl(row->value) : 1;
    long double *dots = ARENA_NEW(arena, long double, row->run_count);
    for (size_t i = 0; i < row->run_count; i++)
        dots[i] = (row->runs[i] - origin) * scale;
    if (strips->count == 0)
        *strips = (struct strips){
            arena_printf(arena, "Runs: %s", measure_title(arena, row->measure)),
            is_relative ? "distance from the case's mean" : row->measure->label,
            is_relative ? "%" : row->measure->unit,
            .key = "Each dot is a run, the ring their mean, and the whisker their range."};
    struct strip *strip =
        strips_add(arena, strips, label_of(writer, row, NULL), (row->value - origin) * scale);
    strip->low = (row->min - origin) * scale;
    strip->high = (row->max - origin) * scale;
    strip->dots = dots;
    strip->dot_count = row->run_count;
    strip->text = words_with_quality(
        arena,
        arena_printf(arena, "%s, %zu runs",
                     words_amount(arena, writer->report, row->value, row->measure->unit),
                     row->run_count),
        row->quality);
}

void chart_runs(const struct writer *writer)
{
    const struct result *result = writer->result;
    struct strips *of_measure = ARENA_NEW(writer->scratch, struct strips, result->measures.count);
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (row_is_whole(row) && row->run_count > 1 && !isnan(row->value) &&
            !measure_is_metric(row->measure) && measure_is_worth_showing(row->measure))
            add_runs(writer, &of_measure[row->measure->index], row);
    }
    size_t count = 0;
    for (size_t i = 0; i < result->measures.count; i++)
        if (of_measure[i].count > 0 && count++ < MOST_RUN_CHARTS)
            strips_draw(writer->out, writer->scratch, &of_measure[i]);
    page_omission(writer->out, count > MOST_RUN_CHARTS ? count - MOST_RUN_CHARTS : 0,
                  "charts of runs");
}

void chart_ranks(const struct writer *writer)
{
    const struct result *result = writer->result;
    if (!rows_have(&result->rows, AXIS_BIT(AXIS_RANK)))
        return;
    struct plots *plots = plots_new(writer->scratch, AXIS_RANK);
    struct rows rows = aggregate_rows(writer->scratch, result,
                                      (struct projection){.kept = ALL_AXES & ~INNER_AXES});
    for (size_t i = 0; i < rows.count; i++)
        if (row_is_whole(&rows.items[i]) && !rows.items[i].measure->hidden &&
            rows.items[i].point.at[AXIS_RANK])
            plots_add(plots, result, &rows.items[i]);
    plots_draw(writer, plots);
}

static void add_node(const struct writer *writer, struct strips *strips, const struct row *row)
{
    struct arena *arena = writer->scratch;
    if (strips->count == 0)
        *strips = (struct strips){arena_printf(arena, "Top-down: %s", label_of(writer, row, NULL)),
                                  "share", "%", .has_bars = true};
    struct strip *strip = strips_add(arena, strips, words_name(arena, row, "· "), row->value);
    const char *finding = row->is_bottleneck                   ? ", the bottleneck"
                          : row->threshold == THRESHOLD_PASSED ? ", over its threshold"
                                                               : "";
    strip->text = words_with_quality(
        arena, arena_printf(arena, "%s%s", number_percent(arena, row->value / 100), finding),
        row->quality);
    strip->tone = row->is_bottleneck ? TONE_BAD : TONE_PLAIN;
}

void chart_trees(const struct writer *writer)
{
    const struct rows *rows = &writer->result->rows;
    struct strips trees[MOST_TREES] = {0};
    struct numbering points = {.arena = writer->scratch};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        size_t tree = row_tree(row) && row_is_whole(row)
                          ? numbering_add(&points, KEY_OF(row->point))
                          : NO_NUMBER;
        if (tree < MOST_TREES)
            add_node(writer, &trees[tree], row);
    }
    for (size_t i = 0; i < MOST_TREES; i++)
        strips_draw(writer->out, writer->scratch, &trees[i]);
    page_omission(writer->out, points.count > MOST_TREES ? points.count - MOST_TREES : 0, "trees");
    struct strings advice = tree_advice(writer->scratch, writer->result);
    page_list(writer->out, NULL, advice.items, advice.count);
}
