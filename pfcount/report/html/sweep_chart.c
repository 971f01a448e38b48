#include "pfcount/report/html/sweep_chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "pfcount/report/html/plot.h"
#include "pfcount/report/html/strips.h"
#include "pfcount/report/words.h"
#include "pfcount/result/ranking.h"
#include "pfcount/result/runs.h"

/* The cases that have a rank. */
struct sweep {
    const struct writer *writer;
    struct placing *placings;
    size_t count;
};

static struct pairs parameters_of(const struct sweep *sweep, size_t index)
{
    return sweep->writer->result->cases[sweep->placings[index].case_index].command.parameters;
}

static double number_of(struct pairs parameters, const char *key)
{
    const char *text = pairs_value(parameters, key);
    char *end = NULL;
    double number = text ? strtod(text, &end) : NAN;
    return end && end > text && !*end && isfinite(number) ? number : NAN;
}

/* The parameter with the most values, among those that are numbers in every case; or NULL. */
static const char *choose_x(const struct sweep *sweep)
{
    struct pairs first = parameters_of(sweep, 0);
    const char *best = NULL;
    size_t most = 1;
    for (size_t i = 0; i < first.count; i++) {
        struct numbering values = {.arena = sweep->writer->scratch};
        bool is_number = true;
        for (size_t j = 0; j < sweep->count; j++) {
            double value = number_of(parameters_of(sweep, j), first.items[i].key);
            is_number &= !isnan(value);
            numbering_add(&values, KEY_OF(value));
        }
        if (is_number && values.count > most) {
            best = first.items[i].key;
            most = values.count;
        }
    }
    return best;
}

static long double margin_of(const struct row *row)
{
    long double margin = sample_margin(runs_sample(row));
    return isnan(margin) ? 0 : margin;
}

static int by_case(const void *left, const void *right)
{
    return ORDER_OF(((const struct placing *)left)->case_index,
                    ((const struct placing *)right)->case_index);
}

static int by_x(const void *left, const void *right)
{
    return ORDER_OF(((const struct plot_point *)left)->x, ((const struct plot_point *)right)->x);
}

/* Cases are on one line if their other parameters agree. A second command brings an x again. */
static size_t line_for(const struct sweep *sweep, size_t index, struct plot *plot,
                       struct numbering *lines, struct numbering *points)
{
    struct arena *arena = sweep->writer->scratch;
    struct pairs all = parameters_of(sweep, index);
    struct pairs others = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!text_equal(all.items[i].key, plot->x_what))
            pairs_add(arena, &others, all.items[i].key, all.items[i].value);
    const char *label = words_pairs(arena, others);
    for (size_t turn = 0;; turn++) {
        size_t line = numbering_add(
            lines, key_of_text(arena_printf(arena, "%zu %s", turn, label ? label : "")));
        size_t known = points->count;
        if (numbering_add(points, key_of_text(arena_printf(arena, "%zu %s", line,
                                                           pairs_value(all, plot->x_what)))) <
            known)
            continue;
        if (line == plot->line_count)
            ARENA_PUSH(arena, plot->lines, plot->line_count)->label =
                label && turn == 0
                    ? label
                    : arena_printf(arena, "%s, ...",
                                   result_case_name(arena, sweep->writer->result,
                                                    sweep->placings[index].case_index));
        return line;
    }
}

static void draw_curve(const struct sweep *sweep, const char *x)
{
    struct arena *arena = sweep->writer->scratch;
    const struct measure *measure = sweep->placings->row.measure;
    struct plot plot = {arena_printf(arena, "Sweep: %s by %s", measure_title(arena, measure), x),
                        x,
                        NULL,
                        measure->label,
                        measure->unit,
                        .has_whole_x = true,
                        .has_zero_y = true};
    struct numbering lines = {.arena = arena};
    struct numbering points = {.arena = arena};
    qsort(sweep->placings, sweep->count, sizeof *sweep->placings, by_case);
    for (size_t i = 0; i < sweep->count; i++) {
        const struct row *row = &sweep->placings[i].row;
        struct plot_point point = {number_of(parameters_of(sweep, i), x), (double)row->value,
                                   .margin = (float)margin_of(row)};
        plot.has_whole_x &= point.x == floor(point.x);
        plot.key = point.margin > 0 ? "A whisker is the 95% interval of the mean." : plot.key;
        plot_add_point(arena, &plot, line_for(sweep, i, &plot, &lines, &points), point,
                       row->quality);
    }
    for (size_t i = 0; i < plot.line_count; i++)
        if (plot.lines[i].count > 1)
            qsort(plot.lines[i].points, plot.lines[i].count, sizeof(struct plot_point), by_x);
    if (plot.line_count == 1)
        plot.lines->label = NULL;
    plot_draw(sweep->writer->out, arena, &plot);
}

static void draw_bars(const struct sweep *sweep)
{
    const struct writer *writer = sweep->writer;
    struct arena *arena = writer->scratch;
    const struct measure *measure = sweep->placings->row.measure;
    struct strips strips = {arena_printf(arena, "Sweep: %s", measure->label), measure->label,
                            measure->unit, .has_bars = true};
    for (size_t i = 0; i < sweep->count; i++) {
        const struct row *row = &sweep->placings[i].row;
        struct strip *strip = strips_add(
            arena, &strips, result_case_name(arena, writer->result, sweep->placings[i].case_index),
            row->value);
        strip->low = fmaxl(row->value - margin_of(row), 0);
        strip->high = row->value + margin_of(row);
        strip->text = words_with_quality(
            arena, words_amount(arena, writer->report, row->value, measure->unit), row->quality);
        strips.key = row->run_count > 1 ? "A whisker is the 95% interval of the mean." : strips.key;
    }
    strips_draw(writer->out, arena, &strips);
}

void chart_sweeps(const struct writer *writer)
{
    const struct result *result = writer->result;
    for (struct span span = {0}; span.end < result->placing_count;) {
        span = ranking_sweep(result, span.end);
        struct sweep sweep = {.writer = writer};
        for (size_t i = span.first; i < span.end && result->placings[i].place > 0; i++)
            *ARENA_PUSH(writer->scratch, sweep.placings, sweep.count) = result->placings[i];
        const char *x = sweep.count > 1 ? choose_x(&sweep) : NULL;
        if (x)
            draw_curve(&sweep, x);
        else if (sweep.count > 1)
            draw_bars(&sweep);
    }
}
