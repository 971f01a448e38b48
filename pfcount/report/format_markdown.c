/* GitHub's Markdown, for a pull request: the comparison comes first, and the counts fold away. */
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/grid.h"
#include "pfcount/report/history_grids.h"
#include "pfcount/report/row_grid.h"
#include "pfcount/report/tree.h"
#include "pfcount/report/words.h"

static void print_list(const struct writer *writer, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(writer->out, "- %s\n", escape_markdown(writer->scratch, items[i]));
    if (count > 0)
        fputc('\n', writer->out);
}

/* A bit for each column that is printed. */
static unsigned columns_in_use(const struct grid *grid)
{
    unsigned used = 0;
    for (size_t i = 0; i < grid->column_count; i++)
        used |= (unsigned)grid_uses_column(grid, i) << i;
    return used;
}

static void print_titles(const struct writer *writer, const struct grid *grid, unsigned used)
{
    FILE *out = writer->out;
    for (size_t i = 0; i < grid->column_count; i++)
        if (used >> i & 1)
            fprintf(out, "| %s ", escape_markdown(writer->scratch, grid->columns[i].title));
    fputs("|\n", out);
    for (size_t i = 0; i < grid->column_count; i++)
        if (used >> i & 1)
            fputs(grid->columns[i].kind == CELL_NUMBER ? "|---:" : "|---", out);
    fputs("|\n", out);
}

static void print_cell(FILE *out, const char *text, enum cell_kind kind, enum tone tone)
{
    struct arena scratch = {0};
    text = text ? text : "";
    const char *stars = !*text || tone == TONE_PLAIN || tone == TONE_FAINT ? "" : "**";
    const char *escaped = kind == CELL_NAME ? escape_markdown_code(&scratch, text, true)
                                            : escape_markdown(&scratch, text);
    fprintf(out, "| %s%s%s ", stars, escaped, stars);
    arena_release(&scratch);
}

static void print_lines(FILE *out, const struct grid *grid, unsigned used)
{
    for (size_t line = 0; line < grid->line_count; line++) {
        for (size_t i = 0; i < grid->column_count; i++)
            if (used >> i & 1)
                print_cell(out, grid->lines[line].cells[i], grid->columns[i].kind,
                           grid->lines[line].tones[i]);
        fputs("|\n", out);
    }
}

static void print_grids(const struct writer *writer, struct grids grids)
{
    for (size_t i = 0; i < grids.count; i++) {
        const struct grid *grid = &grids.items[i];
        fprintf(writer->out, "**%s**", escape_markdown(writer->scratch, grid->title));
        if (grid->subject)
            fprintf(writer->out, ": %s",
                    escape_markdown_code(writer->scratch, grid->subject, false));
        fputs("\n\n", writer->out);
        print_titles(writer, grid, columns_in_use(grid));
        print_lines(writer->out, grid, columns_in_use(grid));
        fputc('\n', writer->out);
    }
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    struct grid grid = row_grid(writer, rows);
    /* Later intervals go on with the same table, and may need any of its columns. */
    unsigned used = writer->report->has_intervals ? ~(1U << ROW_COMMAND) : 0;
    used |= columns_in_use(&grid);
    if (writer->report->rows_printed == 0 && rows->count > 0)
        print_titles(writer, &grid, used);
    print_lines(writer->out, &grid, used);
}

static void print_begin(const struct writer *writer)
{
    if (writer->report->options->with_header) {
        struct strings lines = words_header(writer->scratch, writer->result);
        print_list(writer, lines.items, lines.count);
    }
    writer->report->folded = writer->result->comparison_count > 0 || writer->result->suite;
    if (writer->report->folded) {
        print_grids(writer, report_grids(writer->scratch, writer->report));
        fputs("<details><summary>Counts</summary>\n\n", writer->out);
    }
}

static void print_end(const struct writer *writer)
{
    const struct result *result = writer->result;
    fputs(writer->report->folded ? "\n</details>\n\n" : "\n", writer->out);
    if (!writer->report->folded)
        print_grids(writer, report_grids(writer->scratch, writer->report));
    for (size_t i = 0; writer->report->options->show_time && i < result->case_count; i++)
        fprintf(writer->out, "%s: %s\n\n",
                escape_markdown_code(writer->scratch, result_case_name(writer->scratch, result, i),
                                     false),
                words_times(writer->scratch, &result->cases[i]));
    struct strings advice = tree_advice(writer->scratch, result);
    print_list(writer, advice.items, advice.count);
    print_list(writer, result->notes->items, result->notes->count);
}

static void print_history(const struct writer *writer, const struct history *history)
{
    print_grids(writer, history_grids(writer->scratch, writer->report, history));
    print_list(writer, writer->result->notes->items, writer->result->notes->count);
}

const struct format_ops markdown_format = {print_begin, print_rows, print_end, true,
                                           .history = print_history};
