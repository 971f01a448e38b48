#include "pfcount/report/grid.h"

#include <string.h>

#include "pfcount/report/comparison_grids.h"
#include "pfcount/report/finding_grids.h"
#include "pfcount/report/function_grids.h"

bool grid_uses_column(const struct grid *grid, size_t column)
{
    for (size_t i = 0; i < grid->line_count; i++)
        if (grid->lines[i].cells[column])
            return true;
    return false;
}

void grid_add_line(struct arena *arena, struct grid *grid, const struct grid_line *line)
{
    size_t size = 0;
    for (size_t i = 0; i < grid->column_count; i++)
        size += line->cells[i] ? strlen(line->cells[i]) + 1 : 0;
    char *room = arena_alloc(arena, size, 1);
    struct grid_line *copy = ARENA_PUSH(arena, grid->lines, grid->line_count);
    *copy = *line;
    for (size_t i = 0; i < grid->column_count; i++) {
        if (line->cells[i]) {
            copy->cells[i] = room;
            room = stpcpy(room, line->cells[i]) + 1;
        }
    }
}

struct grid *grids_add(struct grids *grids, struct arena *arena, const char *title,
                       const struct grid_column *columns, size_t column_count)
{
    struct grid *grid = ARENA_PUSH(arena, grids->items, grids->count);
    *grid = (struct grid){.title = title, .columns = columns, .column_count = column_count};
    return grid;
}

struct grids report_grids(struct arena *arena, const struct report *report)
{
    struct grids grids = {0};
    grids_add_balances(&grids, arena, report);
    grids_add_functions(&grids, arena, report);
    if (result_is_suite(report->result))
        grids_add_suite(&grids, arena, report);
    else
        grids_add_comparisons(&grids, arena, report);
    grids_add_moves(&grids, arena, report);
    grids_add_gaps(&grids, arena, report);
    grids_add_ranking(&grids, arena, report);
    return grids;
}
