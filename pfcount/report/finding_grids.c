#include "pfcount/report/finding_grids.h"

#include <math.h>

#include "pfcount/report/number.h"
#include "pfcount/report/words.h"
#include "pfcount/result/ranking.h"

struct grid_builder {
    struct grids *grids;
    struct arena *arena;
    const struct report *report;
    struct arena scratch; /* For the cells of one line. */
};

static struct grid *begin_grid(struct grid_builder *builder, const char *title,
                               const struct grid_column *columns, size_t column_count)
{
    return grids_add(builder->grids, builder->arena, title, columns, column_count);
}

static void add_line(struct grid_builder *builder, struct grid_line line)
{
    grid_add_line(builder->arena, &builder->grids->items[builder->grids->count - 1], &line);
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

static void add_gap_grid(struct grid_builder *builder, const struct result *result)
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

static void add_balance_grid(struct grid_builder *builder, const struct result *result)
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

void grids_add_balances(struct grids *grids, struct arena *arena, const struct report *report)
{
    if (report->result->balance_count > 0)
        add_balance_grid(&(struct grid_builder){grids, arena, .report = report}, report->result);
}

void grids_add_gaps(struct grids *grids, struct arena *arena, const struct report *report)
{
    const struct result *result = report->result;
    struct grid_builder builder = {grids, arena, .report = report};
    if (result->gap_count > 0)
        add_gap_grid(&builder, result);
    for (size_t i = 0; i < result->gap_count; i++)
        if (result->gaps[i].candidate_count > 0)
            add_candidates(&builder, &result->gaps[i]);
}

static const char *ratio_text(struct arena *arena, long double ratio)
{
    return isnan(ratio) ? NULL : arena_printf(arena, "%.*Lf", ratio < 1.1L ? 3 : 2, ratio);
}

static const char *placing_remark(struct arena *arena, const struct result *result,
                                  const struct placing *placing)
{
    if (placing->place <= 1)
        return placing->place == 1 ? "the best" : "not ranked, since it has no whole count";
    if (placing->alike != NO_NUMBER)
        return arena_printf(arena, "cannot be told from %s",
                            result_case_words(arena, result, placing->alike));
    return NULL;
}

static void add_placing(struct grid_builder *builder, const struct placing *placing)
{
    const struct result *result = builder->report->result;
    const struct row *row = &placing->row;
    struct arena *arena = &builder->scratch;
    const char *interval = placing->lacks_spread ? "needs -r" : NULL;
    if (!isnan(placing->low))
        interval = placing->low == placing->high
                       ? "steady"
                       : arena_printf(arena, "%s to %s", ratio_text(arena, placing->low),
                                      ratio_text(arena, placing->high));
    add_line(builder, (struct grid_line){
                          {placing->place ? number(builder, (long double)placing->place) : NULL,
                           result_case_name(arena, result, placing->case_index),
                           row->measure ? words_amount(arena, builder->report, row->value,
                                                       row->measure->unit)
                                        : NULL,
                           ratio_text(arena, placing->ratio), interval,
                           row->quality != QUALITY_EXACT ? quality_names[row->quality] : NULL,
                           placing_remark(arena, result, placing)},
                          {[1] = placing->place == 1 ? TONE_GOOD : TONE_PLAIN}});
}

void grids_add_ranking(struct grids *grids, struct arena *arena, const struct report *report)
{
    static const struct grid_column columns[] = {
        {"rank", CELL_NUMBER},  {"case", CELL_NAME},           {"value", CELL_NUMBER},
        {"ratio", CELL_NUMBER}, {"95% interval", CELL_NUMBER}, {"quality", CELL_WORDS},
        {"remark", CELL_WORDS}};
    const struct result *result = report->result;
    struct grid_builder builder = {grids, arena, .report = report};
    for (struct span sweep = {0}; sweep.end < result->placing_count;) {
        sweep = ranking_sweep(result, sweep.end);
        const struct row *best = &result->placings[sweep.first].row;
        const char *place = best->measure ? result_place(arena, result, best) : NULL;
        const char *event = best->measure ? measure_title(arena, best->measure) : NULL;
        begin_grid(&builder, "Ranking, lowest first", columns, COUNT_OF(columns))->subject =
            place ? arena_printf(arena, "%s in %s", event, place) : event;
        for (size_t i = sweep.first; i < sweep.end; i++)
            add_placing(&builder, &result->placings[i]);
    }
}
