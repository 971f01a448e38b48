#include "pfcount/report/row_grid.h"

#include "pfcount/report/words.h"

static const struct grid_column row_columns[] = {
    [ROW_TIME] = {"time", CELL_NUMBER},   [ROW_COMMAND] = {"command", CELL_NAME},
    [ROW_PLACE] = {"place", CELL_NAME},   [ROW_EVENT] = {"event", CELL_NAME},
    [ROW_VALUE] = {"value", CELL_NUMBER}, [ROW_REMARKS] = {"remarks", CELL_WORDS},
};

static void fill_line(struct arena *arena, const struct writer *writer, const struct row *row,
                      struct grid_line *line)
{
    struct strings remarks = {0};
    words_remarks(arena, writer->report, row, &remarks);
    writer->report->has_intervals |= row_is_interval(row);
    if (writer->report->has_intervals)
        line->cells[ROW_TIME] =
            row_is_interval(row) ? arena_printf(arena, "%.3f", row->time) : "total";
    if (result_shows_cases(writer->result))
        line->cells[ROW_COMMAND] = result_case_name(arena, writer->result, row_case(row));
    line->cells[ROW_PLACE] = result_place(arena, writer->result, row);
    line->cells[ROW_EVENT] = words_name(arena, row, "· ");
    line->cells[ROW_VALUE] = words_value(arena, writer->report, row);
    if (remarks.count > 0)
        line->cells[ROW_REMARKS] = strings_join(arena, remarks, ", ");
}

struct grid row_grid(const struct writer *writer, const struct rows *rows)
{
    struct grid grid = {"Counts", .columns = row_columns, .column_count = COUNT_OF(row_columns)};
    for (size_t i = 0; i < rows->count; i++) {
        struct arena scratch = {0};
        struct grid_line line = {0};
        fill_line(&scratch, writer, &rows->items[i], &line);
        grid_add_line(writer->scratch, &grid, &line);
        arena_release(&scratch);
    }
    return grid;
}
