#include "pfcount/report/comparison_grids.h"

#include <math.h>

#include "pfcount/report/number.h"
#include "pfcount/report/words.h"
#include "pfcount/result/case_map.h"

enum {
    COMPARED_STANDING,
    COMPARED_CASE,
    COMPARED_PLACE,
    COMPARED_EVENT,
    COMPARED_BASELINE,
    COMPARED_VALUE,
    COMPARED_CHANGE,
    COMPARED_INTERVAL,
    COMPARED_VERDICT,
    COMPARED_QUALITY,
    COMPARED_GATE,
};

static const struct grid_column comparison_columns[] = {
    [COMPARED_STANDING] = {"result", CELL_WORDS},
    [COMPARED_CASE] = {"case", CELL_NAME},
    [COMPARED_PLACE] = {"place", CELL_NAME},
    [COMPARED_EVENT] = {"event", CELL_NAME},
    [COMPARED_BASELINE] = {"baseline", CELL_NUMBER},
    [COMPARED_VALUE] = {"value", CELL_NUMBER},
    [COMPARED_CHANGE] = {"change", CELL_NUMBER},
    [COMPARED_INTERVAL] = {"95% interval", CELL_NUMBER},
    [COMPARED_VERDICT] = {"verdict", CELL_WORDS},
    [COMPARED_QUALITY] = {"quality", CELL_WORDS},
    [COMPARED_GATE] = {"limit", CELL_WORDS},
};

static const enum tone standing_tones[COUNT_OF(standing_names)] = {
    [STANDING_FAILED] = TONE_BAD,  [STANDING_ERROR] = TONE_BAD,
    [STANDING_LOST] = TONE_BAD,    [STANDING_UNDECIDED] = TONE_DOUBTFUL,
    [STANDING_PASSED] = TONE_GOOD, [STANDING_SKIPPED] = TONE_FAINT};

static const char *comparison_interval(struct arena *arena, const struct comparison *comparison)
{
    if (isnan(comparison->change) || comparison->quality == QUALITY_PARTIAL)
        return "n/a";
    if (isnan(comparison->low))
        return "needs -r";
    if (comparison->low == comparison->high)
        return "steady";
    return arena_printf(arena, "%s to %s", number_change(arena, comparison->low),
                        number_change(arena, comparison->high));
}

/* More of an event is a cost. Whether more of a metric is good is for its reader to say. */
enum tone comparison_tone(const struct comparison *comparison)
{
    if (comparison->verdict == VERDICT_SAME || comparison->verdict == VERDICT_UNKNOWN)
        return TONE_FAINT;
    if (measure_is_metric(comparison->row->measure))
        return TONE_STRONG;
    return comparison->verdict == VERDICT_HIGHER ? TONE_BAD : TONE_GOOD;
}

/* `same` would claim too much of an interval that merely includes 0. */
const char *comparison_verdict(const struct comparison *comparison)
{
    bool is_unclear = comparison->verdict == VERDICT_SAME && comparison->low < comparison->high;
    return is_unclear ? "no clear change" : verdict_names[comparison->verdict];
}

static struct grid_line line_of_row(struct arena *arena, const struct report *report,
                                    const struct row *row)
{
    static const enum tone gate_tones[] = {
        [GATE_PASSED] = TONE_GOOD, [GATE_UNDECIDED] = TONE_DOUBTFUL, [GATE_FAILED] = TONE_BAD};
    const struct comparison *comparison = row->comparison;
    enum quality quality = comparison ? comparison->quality : row->quality;
    struct grid_line line = {0};
    line.cells[COMPARED_PLACE] = result_place(arena, report->result, row);
    line.cells[COMPARED_EVENT] = measure_title(arena, row->measure);
    line.cells[COMPARED_VALUE] = words_amount(arena, report, row->value, row->measure->unit);
    if (quality != QUALITY_EXACT)
        line.cells[COMPARED_QUALITY] = quality_names[quality];
    if (!comparison)
        return line;
    line.cells[COMPARED_BASELINE] =
        words_amount(arena, report, comparison->baseline, row->measure->unit);
    line.cells[COMPARED_CHANGE] = number_change(arena, comparison->change);
    line.cells[COMPARED_INTERVAL] = comparison_interval(arena, comparison);
    line.cells[COMPARED_VERDICT] = comparison_verdict(comparison);
    line.tones[COMPARED_CHANGE] = line.tones[COMPARED_VERDICT] = comparison_tone(comparison);
    if (comparison->gate != GATE_NONE)
        line.cells[COMPARED_GATE] =
            arena_printf(arena, "%Lg%% %s", 100 * comparison->limit, gate_names[comparison->gate]);
    line.tones[COMPARED_GATE] = gate_tones[comparison->gate];
    return line;
}

static struct grid *begin_comparisons(struct grids *grids, struct arena *arena,
                                      const struct result *result, size_t command)
{
    const char *from =
        result->against_baseline ? "the baseline" : result_case_words(arena, result, 0);
    const char *title = arena_printf(arena, "Change from %s", from);
    struct grid *grid =
        grids_add(grids, arena, title, comparison_columns, COUNT_OF(comparison_columns));
    if (result->case_count > 1)
        grid->title =
            arena_printf(arena, "%s to %s", title, result_case_words(arena, result, command));
    if (result->case_count > 1 && !result_has_names(result))
        grid->subject = command_text(arena, &result->cases[command].command);
    return grid;
}

void grids_add_comparisons(struct grids *grids, struct arena *arena, const struct report *report)
{
    const struct result *result = report->result;
    struct grid *grid = NULL;
    for (size_t i = 0; i < result->comparison_count; i++) {
        const struct row *row = result->comparisons[i].row;
        if (!grid || row_case(row) != row_case(result->comparisons[i - 1].row))
            grid = begin_comparisons(grids, arena, result, row_case(row));
        struct arena scratch = {0};
        struct grid_line line = line_of_row(&scratch, report, row);
        grid_add_line(arena, grid, &line);
        arena_release(&scratch);
    }
}

static bool is_gated(const struct row *row)
{
    return row->comparison && row->comparison->gate != GATE_NONE;
}

/* Under a gate, only what it judged. The hidden wall time comes in the second pass. */
static bool belongs_in_suite(const struct row *row, bool has_gate, bool is_second_pass)
{
    if (!row_is_whole(row) || row->measure->hidden != is_second_pass)
        return false;
    if (row->measure->hidden)
        return row->comparison || measure_is_wall_time(row->measure);
    return !has_gate || is_gated(row);
}

static void add_suite_case(struct arena *arena, struct grid *grid, const struct report *report,
                           const struct case_verdict *verdict, struct rows rows)
{
    size_t first = grid->line_count;
    bool has_gate = false;
    for (size_t i = 0; i < rows.count; i++)
        has_gate |= is_gated(&rows.items[i]);
    for (size_t i = 0; i < 2 * rows.count; i++) {
        const struct row *row = &rows.items[i % rows.count];
        if (!belongs_in_suite(row, has_gate, i >= rows.count))
            continue;
        struct arena scratch = {0};
        struct grid_line line = line_of_row(&scratch, report, row);
        line.cells[COMPARED_VERDICT] = has_gate ? NULL : line.cells[COMPARED_VERDICT];
        grid_add_line(arena, grid, &line);
        arena_release(&scratch);
    }
    if (grid->line_count == first)
        grid_add_line(arena, grid, &(struct grid_line){0});
    for (size_t i = first; i < grid->line_count; i++)
        grid->lines[i].cells[COMPARED_CASE] = verdict->name;
    grid->lines[first].cells[COMPARED_STANDING] = standing_names[verdict->standing];
    grid->lines[first].tones[COMPARED_STANDING] = standing_tones[verdict->standing];
}

static void add_reasons(struct grids *grids, struct arena *arena, const struct result *result,
                        const char *title, bool takes_all)
{
    static const struct grid_column columns[] = {
        {"result", CELL_WORDS}, {"case", CELL_NAME}, {"reason", CELL_WORDS}};
    struct grid *grid = NULL;
    for (size_t i = 0; i < result->verdict_count; i++) {
        const struct case_verdict *verdict = &result->verdicts[i];
        bool is_plain =
            verdict->standing == STANDING_FAILED || verdict->standing == STANDING_UNDECIDED;
        bool says_nothing = verdict->standing == STANDING_COUNTED && !verdict->reason;
        if (takes_all ? says_nothing : !verdict->reason || is_plain)
            continue;
        grid = grid ? grid : grids_add(grids, arena, title, columns, COUNT_OF(columns));
        grid_add_line(
            arena, grid,
            &(struct grid_line){{standing_names[verdict->standing], verdict->name, verdict->reason},
                                {standing_tones[verdict->standing]}});
    }
}

void grids_add_suite(struct grids *grids, struct arena *arena, const struct report *report)
{
    const struct result *result = report->result;
    const struct case_map *map = case_map_new(arena, result);
    struct grid *grid = grids_add(grids, arena, words_verdicts(arena, result), comparison_columns,
                                  COUNT_OF(comparison_columns));
    for (size_t i = 0; i < result->verdict_count; i++) {
        size_t index = result->verdicts[i].case_index;
        add_suite_case(arena, grid, report, &result->verdicts[i],
                       index == NO_NUMBER ? (struct rows){0} : case_map_rows(map, index));
    }
    add_reasons(grids, arena, result, "What went wrong", false);
}

void grids_add_verdicts(struct grids *grids, struct arena *arena, const struct report *report)
{
    add_reasons(grids, arena, report->result, words_verdicts(arena, report->result), true);
}
