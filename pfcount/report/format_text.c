/* pfmon's layout. Whatever is not a count follows a #, so that scripts can pass over it. */
#include <string.h>
#include <sys/param.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/histogram.h"
#include "pfcount/report/history_grids.h"
#include "pfcount/report/number.h"
#include "pfcount/report/text_grid.h"
#include "pfcount/report/tree.h"
#include "pfcount/report/words.h"

enum {
    CPU_WIDTH = sizeof "CPU1234" - 1
};

struct layout {
    size_t cpu_width;
    size_t value_width;
    size_t name_width; /* 0 unless the remarks have to line up. */
};

void comment_header(const struct writer *writer)
{
    if (!writer->report->options->with_header)
        return;
    struct strings lines = words_header(writer->scratch, writer->result);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(writer->out, "# %s\n", escape_plain(writer->scratch, lines.items[i]));
    fputs("#\n", writer->out);
}

void comment_command(const struct writer *writer, const struct rows *rows, size_t index)
{
    size_t command = row_case(&rows->items[index]);
    const struct result *result = writer->result;
    if (!result_shows_cases(result) || (index > 0 && row_case(&rows->items[index - 1]) == command))
        return;
    fprintf(writer->out, "# command %zu: %s\n", command,
            escape_plain(writer->scratch, result_case_name(writer->scratch, result, command)));
}

static bool lines_up(const struct writer *writer, const struct row *row)
{
    return writer->report->terminal || row_tree(row);
}

static const char *name_of(struct arena *arena, const struct row *row)
{
    return escape_plain(arena, words_name(arena, row, "  "));
}

static struct layout lay_out(const struct writer *writer, const struct rows *rows)
{
    struct layout layout = {.value_width = writer->report->value_width};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        struct arena scratch = {0};
        size_t value_width = strlen(words_value(&scratch, writer->report, row));
        layout.value_width = MAX(layout.value_width, value_width);
        const char *cpu = point_text(&scratch, writer->result->atlas, &row->point, MACHINE_AXES);
        if (cpu)
            layout.cpu_width = MAX(MAX(layout.cpu_width, CPU_WIDTH), strlen(cpu));
        if (lines_up(writer, row))
            layout.name_width = MAX(layout.name_width, escape_width(name_of(&scratch, row)));
        arena_release(&scratch);
    }
    return layout;
}

static const char *remarks_of(struct arena *arena, const struct writer *writer,
                              const struct row *row)
{
    struct strings remarks = {0};
    if (row_is_interval(row))
        strings_printf(arena, &remarks, "at %.3f s", row->time);
    else if (writer->report->has_intervals)
        strings_printf(arena, &remarks, "total");
    const char *place =
        point_text(arena, writer->result->atlas, &row->point, PLACE_AXES & ~MACHINE_AXES);
    if (place)
        strings_add(arena, &remarks, place);
    words_remarks(arena, writer->report, row, &remarks);
    return escape_plain(arena, strings_join(arena, remarks, ", "));
}

static void print_row(const struct writer *writer, const struct layout *layout,
                      const struct row *row)
{
    FILE *out = writer->out;
    struct arena scratch = {0};
    const char *remarks = remarks_of(&scratch, writer, row);
    const char *name = name_of(&scratch, row);
    const char *cpu = point_text(&scratch, writer->result->atlas, &row->point, MACHINE_AXES);
    if (layout->cpu_width > 0)
        fprintf(out, "%-*s ", (int)layout->cpu_width, cpu ? cpu : "");
    fprintf(out, "%*s %s", (int)layout->value_width, words_value(&scratch, writer->report, row),
            name);
    if (writer->report->terminal && row->run_count > 1)
        remarks = arena_printf(&scratch, "%s %s", histogram_text(&scratch, row), remarks);
    size_t padding = lines_up(writer, row) ? layout->name_width - escape_width(name) : 0;
    if (*remarks)
        fprintf(out, "%*s # %s", (int)padding, "", remarks);
    fputc('\n', out);
    arena_release(&scratch);
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    struct layout layout = lay_out(writer, rows);
    writer->report->value_width = layout.value_width;
    for (size_t i = 0; i < rows->count; i++) {
        writer->report->has_intervals |= row_is_interval(&rows->items[i]);
        comment_command(writer, rows, i);
        print_row(writer, &layout, &rows->items[i]);
    }
}

static void print_elapsed(const struct writer *writer)
{
    const struct result *result = writer->result;
    size_t runs = result->rows.count > 0 ? MAX(result->rows.items->run_count, 1) : 1;
    fprintf(writer->out, "# %s elapsed%s\n",
            number_duration(writer->scratch, (long double)result->elapsed / runs),
            runs > 1 ? " in each run" : "");
}

void text_print_end(const struct writer *writer)
{
    const struct result *result = writer->result;
    for (size_t i = 0; writer->report->options->show_time && i < result->case_count; i++) {
        fputs(words_times(writer->scratch, &result->cases[i]), writer->out);
        if (result->case_count > 1)
            fprintf(writer->out, " # command %zu", i);
        fputc('\n', writer->out);
    }
    if (writer->report->terminal && result->elapsed > 0 && result_cases(result) == 1 &&
        !writer->report->options->show_time)
        print_elapsed(writer);
    struct strings advice = tree_advice(writer->scratch, result);
    for (size_t i = 0; i < advice.count; i++)
        fprintf(writer->out, "%s# %s\n", i % 2 == 0 ? "#\n" : "",
                escape_plain(writer->scratch, advice.items[i]));
    text_print_grids(writer, report_grids(writer->scratch, writer->report));
}

void text_print_history(const struct writer *writer, const struct history *history)
{
    text_print_grids(writer, history_grids(writer->scratch, writer->report, history));
}

const struct format_ops text_format = {comment_header, print_rows, text_print_end, true,
                                       .history = text_print_history};
