/* GitHub's Markdown, for a pull request: the comparison comes first, and the counts fold away. */
#include "base/text.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/grid.h"
#include "pfcount/report/words.h"

enum {
    ROW_TIME,
    ROW_COMMAND,
    ROW_PLACE,
    ROW_EVENT,
    ROW_VALUE,
    ROW_REMARKS,
};

static const struct column row_columns[] = {
    [ROW_TIME] = {"time", COLUMN_NUMBER},   [ROW_COMMAND] = {"command", COLUMN_NAME},
    [ROW_PLACE] = {"place", COLUMN_NAME},   [ROW_EVENT] = {"event", COLUMN_NAME},
    [ROW_VALUE] = {"value", COLUMN_NUMBER}, [ROW_REMARKS] = {"remarks", COLUMN_WORDS},
};

static void print_list(const struct writer *writer, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(writer->out, "- %s\n", escape_markdown(writer->scratch, items[i]));
    if (count > 0)
        fputc('\n', writer->out);
}

/* A bit for each column that is printed. */
static unsigned columns_in_use(const struct table *table)
{
    unsigned used = 0;
    for (size_t i = 0; i < table->column_count; i++)
        used |= (unsigned)table_uses_column(table, i) << i;
    return used;
}

static void print_titles(FILE *out, const struct table *table, unsigned used)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (used >> i & 1)
            fprintf(out, "| %s ", table->columns[i].title);
    fputs("|\n", out);
    for (size_t i = 0; i < table->column_count; i++)
        if (used >> i & 1)
            fputs(table->columns[i].kind == COLUMN_NUMBER ? "|---:" : "|---", out);
    fputs("|\n", out);
}

static void print_cell(FILE *out, const char *text, enum column_kind kind, enum tone tone)
{
    struct arena scratch = {0};
    const char *stars = tone == TONE_PLAIN || tone == TONE_FAINT ? "" : "**";
    text = text ? text : "";
    const char *escaped = kind == COLUMN_NAME ? escape_markdown_code(&scratch, text, true)
                                              : escape_markdown(&scratch, text);
    fprintf(out, "| %s%s%s ", stars, escaped, stars);
    arena_release(&scratch);
}

static void print_lines(FILE *out, const struct table *table, unsigned used)
{
    for (size_t line = 0; line < table->line_count; line++) {
        for (size_t i = 0; i < table->column_count; i++)
            if (used >> i & 1)
                print_cell(out, table->lines[line].cells[i], table->columns[i].kind,
                           table->lines[line].tones[i]);
        fputs("|\n", out);
    }
}

static void print_tables(const struct writer *writer)
{
    struct tables tables = report_tables(writer->scratch, writer->report);
    for (size_t i = 0; i < tables.count; i++) {
        const struct table *table = &tables.items[i];
        fprintf(writer->out, "**%s**", table->title);
        if (table->subject)
            fprintf(writer->out, ": %s",
                    escape_markdown_code(writer->scratch, table->subject, false));
        fputs("\n\n", writer->out);
        print_titles(writer->out, table, columns_in_use(table));
        print_lines(writer->out, table, columns_in_use(table));
        fputc('\n', writer->out);
    }
}

static void fill_line(const struct writer *writer, const struct row *row, struct table_line *line)
{
    struct arena *arena = writer->scratch;
    struct strings remarks = {0};
    words_remarks(arena, writer->report, row, &remarks);
    writer->report->has_intervals |= row_is_interval(row);
    if (writer->report->has_intervals)
        line->cells[ROW_TIME] =
            row_is_interval(row) ? arena_printf(arena, "%.3Lf", row->time) : "total";
    if (writer->result->command_count > 1)
        line->cells[ROW_COMMAND] =
            words_command(arena, &writer->result->commands[row->command].command);
    line->cells[ROW_PLACE] = row->place;
    line->cells[ROW_EVENT] = row->event;
    line->cells[ROW_VALUE] = words_value(arena, writer->report, row);
    if (remarks.count > 0)
        line->cells[ROW_REMARKS] = text_join(arena, remarks.items, remarks.count, ", ");
}

static void print_rows(const struct writer *writer, const struct rows *rows)
{
    struct table table = {.columns = row_columns, .column_count = COUNT_OF(row_columns)};
    for (size_t i = 0; i < rows->count; i++)
        fill_line(writer, &rows->items[i],
                  ARENA_PUSH(writer->scratch, table.lines, table.line_count));
    /* Later intervals go on with the same table, and may need any of its columns. */
    unsigned used = writer->report->has_intervals ? ~(1U << ROW_COMMAND) : 0;
    used |= columns_in_use(&table);
    if (writer->report->rows_printed == 0 && rows->count > 0)
        print_titles(writer->out, &table, used);
    print_lines(writer->out, &table, used);
}

static void print_begin(const struct writer *writer)
{
    if (writer->report->options->with_header) {
        struct strings lines = words_header(writer->scratch, writer->result);
        print_list(writer, lines.items, lines.count);
    }
    writer->report->folded = writer->result->comparison_count > 0;
    if (writer->report->folded) {
        print_tables(writer);
        fputs("<details><summary>Counts</summary>\n\n", writer->out);
    }
}

static void print_end(const struct writer *writer)
{
    const struct result *result = writer->result;
    fputs(writer->report->folded ? "\n</details>\n\n" : "\n", writer->out);
    if (!writer->report->folded)
        print_tables(writer);
    for (size_t i = 0; writer->report->options->show_time && i < result->command_count; i++)
        fprintf(writer->out, "%s: %s\n\n",
                escape_markdown_code(writer->scratch,
                                     words_command(writer->scratch, &result->commands[i].command),
                                     false),
                words_times(writer->scratch, &result->commands[i].outcome));
    print_list(writer, result->notes->items, result->notes->count);
}

const struct format_ops markdown_format = {print_begin, print_rows, print_end};
