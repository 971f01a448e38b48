#include "pfcount/report/report.h"

#include "pfcount/report/format.h"

static const struct format_ops *const formats[] = {
    [FORMAT_TEXT] = &text_format,
    [FORMAT_CSV] = &csv_format,
    [FORMAT_JSON] = &json_format,
    [FORMAT_JSONL] = &jsonl_format,
    [FORMAT_MARKDOWN] = &markdown_format,
    [FORMAT_PERF] = &perf_format,
    [FORMAT_CALLGRIND] = &callgrind_format,
    [FORMAT_JUNIT] = &junit_format,
    [FORMAT_BMF] = &bmf_format,
    [FORMAT_HTML] = &html_format,
    [FORMAT_TABLE] = &table_format,
    [FORMAT_PROMETHEUS] = &prometheus_format,
};

static bool is_left_out(const struct report *report, const struct row *row)
{
    return row->measure->hidden ||
           (row->point.at[AXIS_FUNCTION] && (formats[report->options->format]->has_function_grids ||
                                             report->result->hides_functions));
}

static struct rows visible_rows(struct arena *arena, const struct report *report,
                                const struct rows *rows)
{
    size_t hidden = 0;
    for (size_t i = 0; i < rows->count; i++)
        hidden += is_left_out(report, &rows->items[i]);
    if (hidden == 0)
        return *rows;
    struct rows visible = {.items = ARENA_NEW(arena, struct row, rows->count - hidden)};
    for (size_t i = 0; i < rows->count; i++)
        if (!is_left_out(report, &rows->items[i]))
            visible.items[visible.count++] = rows->items[i];
    return visible;
}

static void print(struct report *report, FILE *out, const struct rows *rows, bool last)
{
    const struct format_ops *format = formats[report->options->format];
    struct arena scratch = {0};
    struct writer writer = {report, report->result, out, &report->json, &scratch};
    report->json.out = out;
    if (!report->begun && format->begin)
        format->begin(&writer);
    report->begun = true;
    struct rows visible = visible_rows(&scratch, report, rows);
    if (format->rows)
        format->rows(&writer, &visible);
    report->rows_printed += visible.count;
    if (last && format->end)
        format->end(&writer);
    arena_release(&scratch);
}

void report_interval(struct report *report, FILE *out, const struct rows *rows)
{
    print(report, out, rows, false);
}

void report_finish(struct report *report, FILE *out)
{
    if (!report->history) {
        print(report, out, &report->result->rows, true);
        return;
    }
    struct arena scratch = {0};
    report->json.out = out;
    formats[report->options->format]->history(
        &(struct writer){report, report->result, out, &report->json, &scratch}, report->history);
    arena_release(&scratch);
}

void report_note_omissions(const struct report *report)
{
    const struct format_ops *format = formats[report->options->format];
    if (format->note_omissions && !report->history)
        format->note_omissions(report);
}
