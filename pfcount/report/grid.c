#include "pfcount/report/grid.h"

#include <math.h>

#include "pfcount/report/number.h"
#include "pfcount/report/words.h"

struct builder {
    struct arena *arena;
    const struct report *report;
    struct tables tables;
};

bool table_uses_column(const struct table *table, size_t column)
{
    for (size_t i = 0; i < table->line_count; i++)
        if (table->lines[i].cells[column])
            return true;
    return false;
}

static struct table *begin_table(struct builder *builder, const char *title,
                                 const struct column *columns, size_t column_count)
{
    struct table *table = ARENA_PUSH(builder->arena, builder->tables.items, builder->tables.count);
    *table = (struct table){.title = title, .columns = columns, .column_count = column_count};
    return table;
}

static struct table_line *add_line(struct builder *builder)
{
    struct table *table = &builder->tables.items[builder->tables.count - 1];
    return ARENA_PUSH(builder->arena, table->lines, table->line_count);
}

static const char *number(const struct builder *builder, long double value)
{
    enum counter_format format = builder->report->options->counter_format;
    return number_text(builder->arena, value, format == COUNTER_HEX ? COUNTER_PLAIN : format);
}

/* NULL unless there are several commands to tell apart. */
static const char *command_cell(const struct builder *builder, size_t command)
{
    bool several = builder->report->result->command_count > 1;
    return several ? arena_printf(builder->arena, "%zu", command) : NULL;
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

static const struct column comparison_columns[] = {
    [COMPARED_PLACE] = {"place", COLUMN_NAME},
    [COMPARED_EVENT] = {"event", COLUMN_NAME},
    [COMPARED_BASELINE] = {"baseline", COLUMN_NUMBER},
    [COMPARED_VALUE] = {"value", COLUMN_NUMBER},
    [COMPARED_CHANGE] = {"change", COLUMN_NUMBER},
    [COMPARED_INTERVAL] = {"95% interval", COLUMN_NUMBER},
    [COMPARED_VERDICT] = {"verdict", COLUMN_WORDS},
    [COMPARED_QUALITY] = {"quality", COLUMN_WORDS},
    [COMPARED_GATE] = {"limit", COLUMN_WORDS},
};

static const char *amount(const struct builder *builder, long double value, const char *unit)
{
    if (!unit || isnan(value))
        return number(builder, value);
    if (words_unit_is_time(unit))
        return number_duration(builder->arena, value);
    return arena_printf(builder->arena, "%s %s", number(builder, value), unit);
}

static const char *interval_cell(struct arena *arena, const struct comparison *comparison)
{
    if (isnan(comparison->change))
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
    if (comparison->verdict == VERDICT_SAME)
        return TONE_FAINT;
    if (comparison->row->is_metric)
        return TONE_STRONG;
    return comparison->verdict == VERDICT_HIGHER ? TONE_BAD : TONE_GOOD;
}

static void add_comparison(struct builder *builder, const struct comparison *comparison)
{
    static const enum tone gate_tones[] = {
        [GATE_PASSED] = TONE_GOOD, [GATE_UNDECIDED] = TONE_DOUBTFUL, [GATE_FAILED] = TONE_BAD};
    struct arena *arena = builder->arena;
    struct table_line *line = add_line(builder);
    bool judged = !isnan(comparison->low);
    line->cells[COMPARED_PLACE] = comparison->row->place;
    line->cells[COMPARED_EVENT] = comparison->row->event;
    line->cells[COMPARED_BASELINE] = amount(builder, comparison->baseline, comparison->row->unit);
    line->cells[COMPARED_VALUE] = amount(builder, comparison->row->value, comparison->row->unit);
    line->cells[COMPARED_CHANGE] = number_change(arena, comparison->change);
    line->cells[COMPARED_INTERVAL] = interval_cell(arena, comparison);
    line->cells[COMPARED_VERDICT] = judged ? verdict_names[comparison->verdict] : "unknown";
    line->tones[COMPARED_CHANGE] = line->tones[COMPARED_VERDICT] = verdict_tone(comparison);
    if (comparison->quality != QUALITY_EXACT)
        line->cells[COMPARED_QUALITY] = quality_name(comparison->quality);
    if (comparison->gate != GATE_NONE)
        line->cells[COMPARED_GATE] =
            arena_printf(arena, "%Lg%% %s", 100 * comparison->limit, gate_names[comparison->gate]);
    line->tones[COMPARED_GATE] = gate_tones[comparison->gate];
}

static void begin_comparisons(struct builder *builder, size_t command)
{
    const struct result *result = builder->report->result;
    const char *from = result->against_baseline ? "the baseline" : "command 0";
    const char *title = arena_printf(builder->arena, "Change from %s", from);
    struct table *table =
        begin_table(builder, title, comparison_columns, COUNT_OF(comparison_columns));
    if (result->command_count > 1) {
        table->title = arena_printf(builder->arena, "%s to command %zu", title, command);
        table->subject = words_command(builder->arena, &result->commands[command].command);
    }
}

static void add_comparisons(struct builder *builder, const struct result *result)
{
    for (size_t i = 0; i < result->comparison_count; i++) {
        const struct comparison *comparison = &result->comparisons[i];
        if (i == 0 || comparison->row->command != comparison[-1].row->command)
            begin_comparisons(builder, comparison->row->command);
        add_comparison(builder, comparison);
    }
}

static void add_gaps(struct builder *builder, const struct result *result)
{
    static const struct column columns[] = {
        {"command", COLUMN_NUMBER}, {"hardware", COLUMN_NAME},      {"count", COLUMN_NUMBER},
        {"simulator", COLUMN_NAME}, {"count", COLUMN_NUMBER},       {"gap", COLUMN_NUMBER},
        {"share", COLUMN_NUMBER},   {"unexplained", COLUMN_NUMBER},
    };
    begin_table(builder,
                "Gap between the hardware and the simulator, as a share of the hardware's count",
                columns, COUNT_OF(columns));
    for (size_t i = 0; i < result->gap_count; i++) {
        const struct gap *gap = &result->gaps[i];
        *add_line(builder) = (struct table_line){
            .cells = {command_cell(builder, gap->command), gap->hardware_event,
                      number(builder, gap->hardware), gap->simulated_event,
                      number(builder, gap->simulated), number(builder, gap->difference),
                      number_percent(builder->arena, gap->share),
                      number(builder, gap->unexplained)}};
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

static void add_candidates(struct builder *builder, const struct gap *gap)
{
    static const struct column columns[] = {
        {"would add", COLUMN_NUMBER}, {"effect", COLUMN_WORDS}, {"cause", COLUMN_WORDS}};
    begin_table(builder, "Candidate causes of the gap (not findings)", columns, COUNT_OF(columns))
        ->subject = gap->hardware_event;
    for (size_t i = 0; i < gap->candidate_count; i++) {
        const struct candidate *candidate = &gap->candidates[i];
        bool known = !isnan(candidate->count);
        *add_line(builder) = (struct table_line){
            .cells = {known ? number(builder, candidate->count) : NULL,
                      known ? effect_cell(gap, candidate) : NULL, candidate->cause}};
    }
}

static void add_balances(struct builder *builder, const struct result *result)
{
    static const struct column columns[] = {
        {"command", COLUMN_NUMBER}, {"event", COLUMN_NAME},       {"minimum", COLUMN_NUMBER},
        {"at", COLUMN_WORDS},       {"mean", COLUMN_NUMBER},      {"maximum", COLUMN_NUMBER},
        {"at", COLUMN_WORDS},       {"imbalance", COLUMN_NUMBER},
    };
    begin_table(builder, "Over the ranks (imbalance is how far the maximum exceeds the mean)",
                columns, COUNT_OF(columns));
    for (size_t i = 0; i < result->balance_count; i++) {
        const struct balance *balance = &result->balances[i];
        *add_line(builder) = (struct table_line){
            .cells = {command_cell(builder, balance->command), balance->event,
                      number(builder, balance->min), balance->min_place,
                      number(builder, balance->mean), number(builder, balance->max),
                      balance->max_place, number_percent(builder->arena, balance->imbalance)}};
    }
}

struct tables report_tables(struct arena *arena, const struct report *report)
{
    const struct result *result = report->result;
    struct builder builder = {.arena = arena, .report = report};
    if (result->balance_count > 0)
        add_balances(&builder, result);
    add_comparisons(&builder, result);
    if (result->gap_count > 0)
        add_gaps(&builder, result);
    for (size_t i = 0; i < result->gap_count; i++)
        if (result->gaps[i].candidate_count > 0)
            add_candidates(&builder, &result->gaps[i]);
    return builder.tables;
}
