#include "pfcount/report/text_grid.h"

#include <string.h>
#include <sys/param.h>

#include "pfcount/report/escape.h"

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
            fprintf(writer->out, "%*s", (int)spaces, "");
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

/* The columns from `first` on that fit, and at least one, after the names. Gives the next. */
static size_t choose_band(const struct writer *writer, const struct grid *grid,
                          const size_t *widths, size_t first, size_t *band)
{
    size_t room = writer->report->width > 0 ? writer->report->width : SIZE_MAX;
    size_t used = strlen("# |") - 1;
    size_t column = 0;
    bool has_new = false;
    for (; column < grid->column_count; column++) {
        if (widths[column] == 0 || (column < first && grid->columns[column].kind != CELL_NAME))
            continue;
        used += widths[column] + 2;
        if (used > room && has_new)
            break;
        has_new = column >= first;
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

void text_print_grids(const struct writer *writer, struct grids grids)
{
    for (size_t i = 0; i < grids.count; i++)
        print_grid(writer, &grids.items[i]);
}
