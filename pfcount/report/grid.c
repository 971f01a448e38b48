#include "pfcount/report/grid.h"

#include <math.h>
#include <string.h>

#include "pfcount/report/function_grids.h"
#include "pfcount/report/number.h"

struct grid_builder {
    struct arena *arena;
    struct arena scratch; /* For the cells of one line. */
    const struct report *report;
    struct grids grids;
};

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

static struct grid *begin_grid(struct grid_builder *builder, const char *title,
                               const struct grid_column *columns, size_t column_count)
{
    struct grid *grid = ARENA_PUSH(builder->arena, builder->grids.items, builder->grids.count);
    *grid = (struct grid){.title = title, .columns = columns, .column_count = column_count};
    return grid;
}

static void add_line(struct grid_builder *builder, struct grid_line line)
{
    grid_add_line(builder->arena, &builder->grids.items[builder->grids.count - 1], &line);
    arena_release(&builder->scratch);
}

static const char *number(struct grid_builder *builder, long double value)
{
    return number_decimal(&builder->scratch, value, builder->report->options->counter_format);
}

/* NULL unless there are several commands to tell apart. */
static const char *command_cell(struct grid_builder *builder, size_t command)
{
    bool several = builder->report->result->case_count > 1;
    return several ? arena_printf(&builder->scratch, "%zu", command) : NULL;
}

enum {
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

static const char *amount(struct grid_builder *builder, long double value,
                          const struct measure *measure)
{
    const char *unit = measure->unit;
    if (!unit || isnan(value))
        return number(builder, value);
    if (measure_is_time(measure))
        return number_duration(&builder->scratch, value);
    return arena_printf(&builder->scratch, "%s %s", number(builder, value), unit);
}

static const char *interval_cell(struct arena *arena, const struct comparison *comparison)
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
static enum tone verdict_tone(const struct comparison *comparison)
{
    if (comparison->verdict == VERDICT_SAME || comparison->verdict == VERDICT_UNKNOWN)
        return TONE_FAINT;
    if (measure_is_metric(comparison->row->measure))
        return TONE_STRONG;
    return comparison->verdict == VERDICT_HIGHER ? TONE_BAD : TONE_GOOD;
}

/* `same` would claim too much of an interval that merely includes 0. */
static const char *verdict_cell(const struct comparison *comparison)
{
    bool is_unclear = comparison->verdict == VERDICT_SAME && comparison->low < comparison->high;
    return is_unclear ? "no clear change" : verdict_names[comparison->verdict];
}

static void add_comparison(struct grid_builder *builder, const struct comparison *comparison)
{
    static const enum tone gate_tones[] = {
        [GATE_PASSED] = TONE_GOOD, [GATE_UNDECIDED] = TONE_DOUBTFUL, [GATE_FAILED] = TONE_BAD};
    struct arena *arena = &builder->scratch;
    const struct row *row = comparison->row;
    struct grid_line line = {0};
    line.cells[COMPARED_PLACE] = result_place(arena, builder->report->result, row);
    line.cells[COMPARED_EVENT] = row->measure->label;
    line.cells[COMPARED_BASELINE] = amount(builder, comparison->baseline, row->measure);
    line.cells[COMPARED_VALUE] = amount(builder, row->value, row->measure);
    line.cells[COMPARED_CHANGE] = number_change(arena, comparison->change);
    line.cells[COMPARED_INTERVAL] = interval_cell(arena, comparison);
    line.cells[COMPARED_VERDICT] = verdict_cell(comparison);
    line.tones[COMPARED_CHANGE] = line.tones[COMPARED_VERDICT] = verdict_tone(comparison);
    if (comparison->quality != QUALITY_EXACT)
        line.cells[COMPARED_QUALITY] = quality_names[comparison->quality];
    if (comparison->gate != GATE_NONE)
        line.cells[COMPARED_GATE] =
            arena_printf(arena, "%Lg%% %s", 100 * comparison->limit, gate_names[comparison->gate]);
    line.tones[COMPARED_GATE] = gate_tones[comparison->gate];
    add_line(builder, line);
}

static void begin_comparisons(struct grid_builder *builder, size_t command)
{
    const struct result *result = builder->report->result;
    const char *from = result->against_baseline ? "the baseline" : "command 0";
    const char *title = arena_printf(builder->arena, "Change from %s", from);
    struct grid *grid =
        begin_grid(builder, title, comparison_columns, COUNT_OF(comparison_columns));
    if (result->case_count > 1) {
        grid->title = arena_printf(builder->arena, "%s to command %zu", title, command);
        grid->subject = command_text(builder->arena, &result->cases[command].command);
    }
}

static void add_comparisons(struct grid_builder *builder, const struct result *result)
{
    for (size_t i = 0; i < result->comparison_count; i++) {
        const struct comparison *comparison = &result->comparisons[i];
        if (i == 0 || row_case(comparison->row) != row_case(comparison[-1].row))
            begin_comparisons(builder, row_case(comparison->row));
        add_comparison(builder, comparison);
    }
}

static void add_gaps(struct grid_builder *builder, const struct result *result)
{
    static const struct grid_column columns[] = {
        {"command", CELL_NUMBER}, {"hardware", CELL_NAME},      {"count", CELL_NUMBER},
        {"simulator", CELL_NAME}, {"count", CELL_NUMBER},       {"gap", CELL_NUMBER},
        {"share", CELL_NUMBER},   {"unexplained", CELL_NUMBER},
    };
    begin_grid(builder,
               "Gap between the hardware and the simulator, as a share of the hardware's count",
               columns, COUNT_OF(columns));
    for (size_t i = 0; i < result->gap_count; i++) {
        const struct gap *gap = &result->gaps[i];
        add_line(builder,
                 (struct grid_line){.cells = {command_cell(builder, gap->case_index),
                                              gap->hardware_event, number(builder, gap->hardware),
                                              gap->simulated_event, number(builder, gap->simulated),
                                              number(builder, gap->difference),
                                              number_percent(&builder->scratch, gap->share),
                                              number(builder, gap->unexplained)}});
    }
}

static const char *effect_cell(const struct gap *gap, const struct candidate *candidate)
{
    if (candidate->count == 0)
        return "none";
    if ((candidate->count > 0) != (gap->difference > 0))
        return "would widen the gap";
    if (fabsl(candidate->count) > fabsl(gap->difference))
        return "would more than cover the gap";
    return candidate->count == gap->difference ? "would cover the gap" : "would cover part";
}

static void add_candidates(struct grid_builder *builder, const struct gap *gap)
{
    static const struct grid_column columns[] = {
        {"would add", CELL_NUMBER}, {"effect", CELL_WORDS}, {"cause", CELL_WORDS}};
    begin_grid(builder, "Candidate causes of the gap (not findings)", columns, COUNT_OF(columns))
        ->subject = gap->hardware_event;
    for (size_t i = 0; i < gap->candidate_count; i++) {
        const struct candidate *candidate = &gap->candidates[i];
        bool known = !isnan(candidate->count);
        add_line(builder,
                 (struct grid_line){.cells = {known ? number(builder, candidate->count) : NULL,
                                              known ? effect_cell(gap, candidate) : NULL,
                                              candidate->cause}});
    }
}

static void add_balances(struct grid_builder *builder, const struct result *result)
{
    static const struct grid_column columns[] = {
        {"command", CELL_NUMBER}, {"region", CELL_NAME}, {"event", CELL_NAME},
        {"minimum", CELL_NUMBER}, {"at", CELL_WORDS},    {"mean", CELL_NUMBER},
        {"maximum", CELL_NUMBER}, {"at", CELL_WORDS},    {"imbalance", CELL_NUMBER},
    };
    begin_grid(builder, "Over the ranks (imbalance is how far the maximum exceeds the mean)",
               columns, COUNT_OF(columns));
    for (size_t i = 0; i < result->balance_count; i++) {
        const struct balance *balance = &result->balances[i];
        add_line(builder, (struct grid_line){
                              .cells = {command_cell(builder, balance->case_index), balance->region,
                                        balance->event, number(builder, balance->min),
                                        balance->min_place, number(builder, balance->mean),
                                        number(builder, balance->max), balance->max_place,
                                        number_percent(&builder->scratch, balance->imbalance)}});
    }
}

struct grids report_grids(struct arena *arena, const struct report *report)
{
    const struct result *result = report->result;
    struct grid_builder builder = {.arena = arena, .report = report};
    if (result->balance_count > 0)
        add_balances(&builder, result);
    if (result->comparison_count == 0)
        grids_add_functions(&builder.grids, arena, report);
    add_comparisons(&builder, result);
    grids_add_moves(&builder.grids, arena, report);
    if (result->gap_count > 0)
        add_gaps(&builder, result);
    for (size_t i = 0; i < result->gap_count; i++)
        if (result->gaps[i].candidate_count > 0)
            add_candidates(&builder, &result->gaps[i]);
    return builder.grids;
}
