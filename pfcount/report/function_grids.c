#include "pfcount/report/function_grids.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "pfcount/report/number.h"
#include "pfcount/result/case_map.h"

enum {
    MOST_FUNCTIONS = 20,
    MOST_MOVES = 10,
    MOST_MOVES_IN_SUITE = 5,
    MOST_EVENTS = 7,
};

static const long double notable_change = 0.01L;

static struct grid *begin_grid(struct grids *grids, struct arena *arena,
                               const struct result *result, size_t case_index, const char *title)
{
    struct grid *grid = ARENA_PUSH(arena, grids->items, grids->count);
    grid->title =
        result_shows_cases(result)
            ? arena_printf(arena, "%s, in %s", title, result_case_words(arena, result, case_index))
            : title;
    return grid;
}

/* The rows of one function: `count` from `first` on. */
struct function_rows {
    const struct row *first;
    size_t count;
};

static int by_falling_value(const void *left, const void *right)
{
    const struct row *a = ((const struct function_rows *)left)->first;
    const struct row *b = ((const struct function_rows *)right)->first;
    return a->value != b->value ? (a->value > b->value ? -1 : 1) : (a > b) - (a < b);
}

static const struct grid_column *function_columns(struct arena *arena, struct function_rows any)
{
    struct grid_column *columns = ARENA_NEW(arena, struct grid_column, MOST_COLUMNS);
    columns[0] = (struct grid_column){"share", CELL_NUMBER};
    for (size_t i = 0; i < any.count; i++)
        columns[1 + i] = (struct grid_column){any.first[i].measure->label, CELL_NUMBER};
    columns[1 + any.count] = (struct grid_column){"object", CELL_NAME};
    columns[2 + any.count] = (struct grid_column){"function", CELL_NAME};
    return columns;
}

static void add_case(struct grids *grids, struct arena *arena, const struct report *report,
                     struct function_rows *functions, size_t count)
{
    const struct result *result = report->result;
    enum counter_format format = report->options->counter_format;
    long double total = 0;
    for (size_t i = 0; i < count; i++)
        total += functions[i].first->value;
    size_t all = count;
    for (size_t i = 0; i < result->left_out.count; i++) {
        const struct row *row = &result->left_out.items[i];
        if (row->point.at[AXIS_FUNCTION] && row->measure == functions->first->measure &&
            row_case(row) == row_case(functions->first)) {
            total += row->value;
            all++;
        }
    }
    if (!report->is_sorted)
        qsort(functions, count, sizeof *functions, by_falling_value);
    size_t shown = report->has_top ? count : MIN(count, MOST_FUNCTIONS);
    size_t events = functions->count;
    struct grid *grid =
        begin_grid(grids, arena, result, row_case(functions->first),
                   arena_printf(arena, "The largest %zu of %zu functions", shown, all));
    grid->columns = function_columns(arena, *functions);
    grid->column_count = events + 3;
    for (const struct function_rows *each = functions; each < functions + shown; each++) {
        const struct point *point = &each->first->point;
        const char *origin = point_text(arena, result->atlas, point, ORIGIN_AXES);
        const char *object = atlas_label(result->atlas, point->at[AXIS_FUNCTION])->object;
        struct grid_line line = {.cells = {number_percent(arena, each->first->value / total)}};
        for (size_t i = 0; i < MIN(each->count, events); i++)
            line.cells[1 + i] = number_decimal(arena, each->first[i].value, format);
        line.cells[1 + events] =
            origin && object ? arena_printf(arena, "%s %s", origin, object) : object;
        line.cells[2 + events] = atlas_name(result->atlas, point->at[AXIS_FUNCTION]);
        grid_add_line(arena, grid, &line);
    }
}

void grids_add_functions(struct grids *grids, struct arena *arena, const struct report *report)
{
    const struct rows *rows = &report->result->rows;
    struct function_rows *functions = NULL;
    size_t count = 0;
    if (report->result->comparison_count > 0 || report->result->hides_functions)
        return;
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        struct function_rows *last = count > 0 ? &functions[count - 1] : NULL;
        if (last && points_agree(&row->point, &last->first->point, ALL_AXES)) {
            last->count += last->count < MOST_EVENTS;
            continue;
        }
        if (last && row_case(row) != row_case(last->first)) {
            add_case(grids, arena, report, functions, count);
            count = 0;
        }
        if (row->point.at[AXIS_FUNCTION] && !isnan(row->value))
            *ARENA_PUSH(arena, functions, count) = (struct function_rows){row, 1};
    }
    if (count > 0)
        add_case(grids, arena, report, functions, count);
}

static struct grid_line line_of_move(struct arena *arena, const struct report *report,
                                     const struct move *move)
{
    enum counter_format format = report->options->counter_format;
    long double change = move_change(move);
    const char *share = isnan(move->baseline) ? "new"
                        : isnan(move->value)  ? "vanished"
                                              : number_change(arena, change / move->baseline);
    return (struct grid_line){
        .cells = {arena_printf(arena, "%s%s", change > 0 ? "+" : "",
                               number_decimal(arena, change, format)),
                  share, number_decimal(arena, isnan(move->baseline) ? 0 : move->baseline, format),
                  number_decimal(arena, isnan(move->value) ? 0 : move->value, format), move->object,
                  move->function},
        .tones = {change > 0 ? TONE_BAD : TONE_GOOD},
    };
}

static void add_moves(struct grids *grids, struct arena *arena, const struct report *report,
                      struct span moves)
{
    static const struct grid_column columns[] = {
        {"change", CELL_NUMBER}, {"share", CELL_NUMBER}, {"baseline", CELL_NUMBER},
        {"value", CELL_NUMBER},  {"object", CELL_NAME},  {"function", CELL_NAME},
    };
    const struct result *result = report->result;
    size_t most = result_is_suite(result) ? MOST_MOVES_IN_SUITE : MOST_MOVES;
    struct grid *grid = NULL;
    for (size_t i = moves.first; i < moves.end; i++) {
        const struct move *move = &result->moves[i];
        if (!grid || move->case_index != move[-1].case_index ||
            strcmp(move->event, move[-1].event) != 0) {
            grid = begin_grid(grids, arena, result, move->case_index, "Functions that moved most");
            grid->subject = move->event;
            grid->columns = columns;
            grid->column_count = COUNT_OF(columns);
        }
        if (grid->line_count == most)
            continue;
        struct grid_line line = line_of_move(arena, report, move);
        grid_add_line(arena, grid, &line);
    }
}

static bool is_worth_explaining(const struct case_verdict *verdict)
{
    return verdict->case_index != NO_NUMBER &&
           (verdict->standing == STANDING_FAILED ||
            (verdict->standing == STANDING_COUNTED && fabsl(verdict->rise) >= notable_change));
}

void grids_add_moves(struct grids *grids, struct arena *arena, const struct report *report)
{
    const struct result *result = report->result;
    if (!result_is_suite(result)) {
        add_moves(grids, arena, report, (struct span){0, result->move_count});
        return;
    }
    struct span *of_case = ARENA_NEW(arena, struct span, result_cases(result));
    for (size_t i = 0; i < result->move_count; i++)
        span_include(&of_case[result->moves[i].case_index], i);
    for (size_t i = 0; i < result->verdict_count; i++)
        if (is_worth_explaining(&result->verdicts[i]))
            add_moves(grids, arena, report, of_case[result->verdicts[i].case_index]);
}
