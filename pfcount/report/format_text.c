/* pfmon's layout. Whatever is not a count follows a #, so that scripts can pass over it. */
#include <string.h>
#include <sys/param.h>

#include "pfcount/report/escape.h"
#include "pfcount/report/format.h"
#include "pfcount/report/grid.h"
#include "pfcount/report/histogram.h"
#include "pfcount/report/history_grids.h"
#include "pfcount/report/number.h"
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
    if ((result->case_count < 2 && !result->suite) ||
        (index > 0 && row_case(&rows->items[index - 1]) == command))
        return;
    fprintf(writer->out, "# command %zu: %s\n", command,
            escape_plain(writer->scratch, result_case_name(writer->scratch, result, command)));
}

static bool has_histogram(const struct writer *writer, const struct row *row)
{
    return writer->report->terminal && row->run_count > 1;
}

static const char *name_of(struct arena *arena, const struct row *row)
{
    const char *name = escape_plain(arena, row->measure->label);
    return row_tree(row) ? arena_printf(arena, "%s%s", tree_indent(arena, row, "  "), name) : name;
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
        if (writer->report->terminal || row_tree(row))
            layout.name_width = MAX(layout.name_width, escape_width(name_of(&scratch, row)));
        arena_release(&scratch);
    }
    return layout;
}

static void print_spaces(FILE *out, size_t width, size_t used)
{
    for (; used < width; used++)
        fputc(' ', out);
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
    if (has_histogram(writer, row)) {
        print_spaces(out, layout->name_width, escape_width(name));
        fprintf(out, " # %s %s", histogram_text(&scratch, row), remarks);
    } else if (*remarks) {
        print_spaces(out, writer->report->terminal || row_tree(row) ? layout->name_width : 0,
                     escape_width(name));
        fprintf(out, " # %s", remarks);
    }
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

static void print_toned(const struct writer *writer, const char *text, enum tone tone)
{
    static const char *const codes[] = {
        [TONE_FAINT] = "2",     [TONE_STRONG] = "1", [TONE_GOOD] = "1;32",
        [TONE_DOUBTFUL] = "33", [TONE_BAD] = "1;31",
    };
    if (writer->report->colour && tone != TONE_PLAIN)
        fprintf(writer->out, "\033[%sm%s\033[0m", codes[tone], text);
    else
        fputs(text, writer->out);
}

/* Spaces are held back until there is text after them, so that no line ends in any. */
static void print_grid_line(const struct writer *writer, const struct grid *grid,
                            const size_t *widths, const struct grid_line *line)
{
    size_t spaces = 1;
    /* The bar keeps an event's name out of the second word, where scripts look for it. */
    fputs("# |", writer->out);
    for (size_t i = 0; i < grid->column_count; i++) {
        if (widths[i] == 0)
            continue;
        const char *text = line->cells[i] ? escape_plain(writer->scratch, line->cells[i]) : "";
        size_t padding = widths[i] - escape_width(text);
        bool to_the_right = grid->columns[i].kind == CELL_NUMBER;
        spaces += to_the_right ? padding : 0;
        if (*text) {
            print_spaces(writer->out, spaces, 0);
            print_toned(writer, text, line->tones[i]);
            spaces = 0;
        }
        spaces += 2 + (to_the_right ? 0 : padding);
    }
    fputc('\n', writer->out);
}

static size_t column_width(struct arena *arena, const struct grid *grid, size_t column)
{
    if (!grid_uses_column(grid, column))
        return 0;
    size_t width = escape_width(escape_plain(arena, grid->columns[column].title));
    for (size_t i = 0; i < grid->line_count; i++) {
        const char *cell = grid->lines[i].cells[column];
        size_t cell_width = cell ? escape_width(escape_plain(arena, cell)) : 0;
        width = MAX(width, cell_width);
    }
    return width;
}

/* The columns from `first` on that fit the width, after the names that they need. Gives the next.
 */
static size_t choose_band(const struct writer *writer, const struct grid *grid,
                          const size_t *widths, size_t first, size_t *band)
{
    size_t room = writer->report->width > 0 ? writer->report->width : SIZE_MAX;
    size_t used = strlen("# |") - 1;
    size_t column = 0;
    for (; column < grid->column_count; column++) {
        if (widths[column] == 0 || (column < first && grid->columns[column].kind != CELL_NAME))
            continue;
        used += widths[column] + 2;
        if (used > room && column > first)
            break;
        band[column] = widths[column];
    }
    return column;
}

static void print_grid(const struct writer *writer, const struct grid *grid)
{
    size_t widths[MOST_COLUMNS] = {0};
    struct grid_line titles = {0};
    for (size_t i = 0; i < grid->column_count; i++) {
        widths[i] = column_width(writer->scratch, grid, i);
        titles.cells[i] = grid->columns[i].title;
        titles.tones[i] = TONE_FAINT;
    }
    fputs("#\n# ", writer->out);
    print_toned(writer, escape_plain(writer->scratch, grid->title), TONE_STRONG);
    if (grid->subject)
        fprintf(writer->out, ": %s", escape_plain(writer->scratch, grid->subject));
    fputc('\n', writer->out);
    for (size_t next = 0; next < grid->column_count;) {
        size_t band[MOST_COLUMNS] = {0};
        next = choose_band(writer, grid, widths, next, band);
        print_grid_line(writer, grid, band, &titles);
        for (size_t i = 0; i < grid->line_count; i++)
            print_grid_line(writer, grid, band, &grid->lines[i]);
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
    struct grids grids = report_grids(writer->scratch, writer->report);
    for (size_t i = 0; i < grids.count; i++)
        print_grid(writer, &grids.items[i]);
}

void text_print_history(const struct writer *writer, const struct history *history)
{
    struct grids grids = history_grids(writer->scratch, writer->report, history);
    for (size_t i = 0; i < grids.count; i++)
        print_grid(writer, &grids.items[i]);
}

const struct format_ops text_format = {comment_header, print_rows, text_print_end, true,
                                       .history = text_print_history};
