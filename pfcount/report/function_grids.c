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

static const char *title_in_case(struct arena *arena, const struct result *result,
                                 size_t case_index, const char *title)
{
    if (!result_shows_cases(result))
        return title;
    return arena_printf(arena, "%s, in %s", title, result_case_words(arena, result, case_index));
}

/* The rows of one function, among which --hide-zero may have left gaps. */
struct function_rows {
    const struct row *first;
    size_t count;
    long double size; /* Its count of the first event. */
};

static const struct row *row_of(const struct function_rows *function, const struct measure *measure)
{
    for (size_t i = 0; i < function->count; i++)
        if (function->first[i].measure == measure)
            return &function->first[i];
    return NULL;
}

static int by_falling_size(const void *left, const void *right)
{
    const struct function_rows *a = left;
    const struct function_rows *b = right;
    int order = ORDER_OF(b->size, a->size);
    return order ? order : ORDER_OF(a->first, b->first);
}

/* Those that get a column: the events, and then the metrics. */
static struct measures measures_of(struct arena *arena, const struct measures *all,
                                   const struct function_rows *functions, size_t count)
{
    bool *is_present = ARENA_NEW(arena, bool, all->count);
    for (size_t i = 0; i < count; i++)
        for (size_t row = 0; row < functions[i].count; row++)
            is_present[functions[i].first[row].measure->index] = true;
    struct measures shown = {ARENA_NEW(arena, struct measure *, MOST_EVENTS), 0};
    for (int of_metrics = 0; of_metrics < 2; of_metrics++)
        for (size_t i = 0; i < all->count && shown.count < MOST_EVENTS; i++)
            if (is_present[i] && measure_is_metric(all->items[i]) == of_metrics)
                shown.items[shown.count++] = all->items[i];
    return shown;
}

static const struct grid_column *function_columns(struct arena *arena, struct measures measures)
{
    struct grid_column *columns = ARENA_NEW(arena, struct grid_column, MOST_COLUMNS);
    columns[0] = (struct grid_column){"share", CELL_NUMBER};
    for (size_t i = 0; i < measures.count; i++)
        columns[1 + i] = (struct grid_column){measures.items[i]->label, CELL_NUMBER};
    columns[1 + measures.count] = (struct grid_column){"object", CELL_NAME};
    columns[2 + measures.count] = (struct grid_column){"function", CELL_NAME};
    return columns;
}

static struct grid_line line_of_function(struct arena *arena, const struct report *report,
                                         const struct function_rows *function,
                                         struct measures measures, long double total)
{
    const struct atlas *atlas = report->result->atlas;
    const struct point *point = &function->first->point;
    const char *origin = point_text(arena, atlas, point, ORIGIN_AXES);
    const char *object = atlas_label(atlas, point->at[AXIS_FUNCTION])->object;
    struct grid_line line = {.cells = {number_percent(arena, function->size / total)}};
    for (size_t i = 0; i < measures.count; i++) {
        const struct row *row = row_of(function, measures.items[i]);
        if (row)
            line.cells[1 + i] = number_decimal(arena, row->value, report->options->counter_format);
    }
    line.cells[1 + measures.count] =
        origin && object ? arena_printf(arena, "%s %s", origin, object) : object;
    line.cells[2 + measures.count] = atlas_name(atlas, point->at[AXIS_FUNCTION]);
    return line;
}

static void add_case(struct grids *grids, struct arena *arena, const struct report *report,
                     struct function_rows *functions, size_t count)
{
    const struct result *result = report->result;
    size_t case_index = row_case(functions->first);
    struct measures measures = measures_of(arena, &result->measures, functions, count);
    struct numbering all = {.arena = arena};
    long double total = 0;
    for (size_t i = 0; i < count; i++) {
        const struct row *row = row_of(&functions[i], measures.items[0]);
        functions[i].size = row ? row->value : 0;
        total += functions[i].size;
        numbering_add(&all, KEY_OF(functions[i].first->point));
    }
    for (size_t i = 0; i < result->left_out.count; i++) {
        const struct row *row = &result->left_out.items[i];
        if (row->point.at[AXIS_FUNCTION] && row->measure == measures.items[0] &&
            row_case(row) == case_index) {
            total += row->value;
            numbering_add(&all, KEY_OF(row->point));
        }
    }
    if (!report->is_sorted)
        qsort(functions, count, sizeof *functions, by_falling_size);
    size_t shown = report->has_top ? count : MIN(count, MOST_FUNCTIONS);
    const char *title = arena_printf(arena, "The largest %zu of %zu functions", shown, all.count);
    struct grid *grid = grids_add(grids, arena, title_in_case(arena, result, case_index, title),
                                  function_columns(arena, measures), measures.count + 3);
    for (size_t i = 0; i < shown; i++) {
        struct grid_line line = line_of_function(arena, report, &functions[i], measures, total);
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
            last->count++;
            continue;
        }
        if (last && row_case(row) != row_case(last->first)) {
            add_case(grids, arena, report, functions, count);
            count = 0;
        }
        if (row->point.at[AXIS_FUNCTION] && !isnan(row->value))
            *ARENA_PUSH(arena, functions, count) = (struct function_rows){row, .count = 1};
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
            const char *title =
                title_in_case(arena, result, move->case_index, "Functions that moved most");
            grid = grids_add(grids, arena, title, columns, COUNT_OF(columns));
            grid->subject = move->event;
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
