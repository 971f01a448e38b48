/* One page that needs nothing else: the verdicts, then the charts that apply, then the counts. */
#include "pfcount/report/comparison_grids.h"
#include "pfcount/report/finding_grids.h"
#include "pfcount/report/function_grids.h"
#include "pfcount/report/history_grids.h"
#include "pfcount/report/html/charts.h"
#include "pfcount/report/html/page.h"
#include "pfcount/report/html/plot.h"
#include "pfcount/report/html/row_plots.h"
#include "pfcount/report/html/sweep_chart.h"
#include "pfcount/report/number.h"
#include "pfcount/report/row_grid.h"
#include "pfcount/report/words.h"

enum {
    MOST_COURSES_DRAWN = 60
};

static void keep_intervals(const struct writer *writer, const struct rows *rows)
{
    struct report *report = writer->report;
    for (size_t i = 0; i < rows->count; i++) {
        if (!row_is_interval(&rows->items[i]))
            continue;
        if (!report->intervals)
            report->intervals = plots_new(writer->result->arena, AXIS_INTERVAL);
        plots_add(report->intervals, writer->result, &rows->items[i]);
    }
}

static void print_grids(const struct writer *writer,
                        void (*add)(struct grids *, struct arena *, const struct report *))
{
    struct grids grids = {0};
    add(&grids, writer->scratch, writer->report);
    page_grids(writer->out, grids);
}

static void print_totals(const struct writer *writer)
{
    const struct rows *rows = &writer->result->rows;
    struct rows totals = {0};
    for (size_t i = 0; i < rows->count; i++)
        if (row_is_whole(&rows->items[i]) && !rows->items[i].measure->hidden)
            rows_copy(writer->scratch, &totals, &rows->items[i]);
    struct grid grid = row_grid(writer, &totals);
    page_grids(writer->out, (struct grids){&grid, 1});
}

static void print_heading(const struct writer *writer)
{
    const struct result *result = writer->result;
    const char *subject =
        result_shows_cases(result) ? result->suite : result_case_name(writer->scratch, result, 0);
    const char *parts[] = {words_date(writer->scratch, result->date), result->host.name,
                           words_pairs(writer->scratch, result->tags)};
    struct strings line = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            strings_add(writer->scratch, &line, parts[i]);
    page_begin(writer->out,
               subject ? arena_printf(writer->scratch, "pfcount: %s", subject) : "pfcount");
    page_element(writer->out, "p", "class=\"key\"", strings_join(writer->scratch, line, " · "));
}

static void print_result(const struct writer *writer)
{
    const struct result *result = writer->result;
    print_heading(writer);
    print_grids(writer, result_is_suite(result) ? grids_add_suite : grids_add_verdicts);
    chart_comparisons(writer);
    if (!result_is_suite(result))
        print_grids(writer, grids_add_comparisons);
    print_grids(writer, grids_add_moves);
    print_grids(writer, grids_add_ranking);
    chart_sweeps(writer);
    chart_runs(writer);
    if (writer->report->intervals)
        plots_draw(writer, writer->report->intervals);
    chart_ranks(writer);
    print_grids(writer, grids_add_balances);
    chart_trees(writer);
    print_grids(writer, grids_add_gaps);
    print_grids(writer, grids_add_functions);
    print_totals(writer);
    page_list(writer->out, "Notes", result->notes->items, result->notes->count);
    struct strings header = words_header(writer->scratch, result);
    page_list(writer->out, "How it was counted", header.items, header.count);
    page_end(writer->out);
}

static void draw_course(const struct writer *writer, const struct history *history,
                        const struct course *course)
{
    struct arena *arena = writer->scratch;
    const char *first = words_date(arena, history->entries[course->points->entry].date);
    const char *last =
        words_date(arena, history->entries[course->points[course->point_count - 1].entry].date);
    struct plot plot = {
        arena_printf(arena, "%s%s%s: %s", course->name, course->place ? " · " : "",
                     course->place ? course->place : "", course->event),
        first && last ? arena_printf(arena, "result, from %.10s to %.10s", first, last) : "result",
        NULL,
        course->event,
        course->unit,
        .has_whole_x = true,
        .key = course->step_count > 0 ? "A dashed line is a step." : NULL};
    ARENA_PUSH(arena, plot.lines, plot.line_count)->label = NULL;
    for (size_t i = 0; i < course->point_count; i++) {
        const struct history_point *point = &course->points[i];
        plot_add_point(arena, &plot, 0, (struct plot_point){point->entry + 1.0, .y = point->value},
                       point->is_flawed ? QUALITY_PARTIAL : (enum quality)point->quality);
    }
    for (size_t i = 0; i < course->step_count; i++) {
        uint32_t entry = course->points[course->steps[i].point].entry;
        *ARENA_PUSH(arena, plot.marks, plot.mark_count) = (struct plot_mark){
            entry + 1.0, arena_printf(arena, "%s at %.24s",
                                      number_change(arena, history_rise(&course->steps[i])),
                                      history_entry_words(arena, &history->entries[entry]))};
    }
    plot_draw(writer->out, arena, &plot);
}

/* What stepped comes first. */
static void print_history(const struct writer *writer, const struct history *history)
{
    struct grids grids = history_grids(writer->scratch, writer->report, history);
    size_t drawn = 0;
    page_begin(writer->out, "pfcount: history");
    page_grids(writer->out, (struct grids){grids.items + 1, grids.count - 1});
    page_grids(writer->out, (struct grids){grids.items, 1});
    for (size_t i = 0, count = history->course_count; i < 2 * count && drawn < MOST_COURSES_DRAWN;
         i++) {
        const struct course *course = &history->courses[i < count ? i : i - count];
        if ((course->step_count > 0) == (i < count)) {
            draw_course(writer, history, course);
            drawn++;
        }
    }
    page_omission(writer->out, history->course_count - drawn, "charts");
    page_list(writer->out, "Notes", writer->result->notes->items, writer->result->notes->count);
    page_end(writer->out);
}

const struct format_ops html_format = {.rows = keep_intervals,
                                       .end = print_result,
                                       .has_function_grids = true,
                                       .history = print_history};
