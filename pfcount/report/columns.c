#include "pfcount/report/columns.h"

#include <math.h>

#include "pfcount/report/words.h"

enum {
    EVERYWHERE = IN_CSV | IN_ROW | IN_COMPARISON,
    IN_VERDICTS = IN_COMPARED_LINE | IN_COMPARISON,
};

const struct column columns[COLUMN_COUNT] = {
    [COLUMN_EVENT] = {"event", TYPE_TEXT, EVERYWHERE},
    [COLUMN_VALUE] = {"value", TYPE_NUMBER, EVERYWHERE},
    [COLUMN_UNIT] = {"unit", TYPE_TEXT, IN_CSV | IN_ROW},
    [COLUMN_QUALITY] = {"quality", TYPE_TEXT, IN_CSV | IN_ROW},
    [COLUMN_RAW] = {"raw", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_COVERAGE] = {"coverage", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_COMMAND] = {"command", TYPE_NUMBER, EVERYWHERE},
    [COLUMN_PLACE] = {"place", TYPE_TEXT, EVERYWHERE},
    [COLUMN_TIME] = {"time", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_STDDEV] = {"stddev", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_MIN] = {"min", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_MEDIAN] = {"median", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_MAX] = {"max", TYPE_NUMBER, IN_CSV | IN_ROW},
    [COLUMN_RUNS] = {"runs", TYPE_RUNS, IN_ROW},
    [COLUMN_RUNNING_TIME] = {"running_time", TYPE_NUMBER, IN_ROW | UNLESS_NULL},
    [COLUMN_SPREAD] = {"spread", TYPE_NUMBER, IN_ROW | UNLESS_NULL},
    [COLUMN_REASON] = {"reason", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_REMARK] = {"remark", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_METRIC] = {"metric", TYPE_FLAG, IN_ROW | IN_COMPARISON | UNLESS_NULL},
    [COLUMN_AT] = {"at", TYPE_POINT, IN_ROW | IN_COMPARISON},
    [COLUMN_PART] = {"part", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_OBJECT] = {"object", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_PROGRAM] = {"program", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_PID] = {"pid", TYPE_NUMBER, IN_ROW | UNLESS_NULL},
    [COLUMN_TID] = {"tid", TYPE_NUMBER, IN_ROW | UNLESS_NULL},
    [COLUMN_CANONICAL] = {"canonical", TYPE_TEXT, IN_ROW},
    [COLUMN_LEVELS] = {"levels", TYPE_TEXT, IN_ROW},
    [COLUMN_DOMAIN] = {"domain", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_GAUGE] = {"gauge", TYPE_FLAG, IN_ROW | UNLESS_NULL},
    [COLUMN_LENGTH] = {"length", TYPE_NUMBER, IN_ROW | UNLESS_NULL},
    [COLUMN_TYPED] = {"typed", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_STEADY] = {"steady", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_LEVEL] = {"level", TYPE_NUMBER, IN_ROW | UNLESS_NULL},
    [COLUMN_PARENT] = {"parent", TYPE_TEXT, IN_ROW | UNLESS_NULL},
    [COLUMN_OVER_THRESHOLD] = {"over_threshold", TYPE_FLAG, IN_ROW | UNLESS_NULL},
    [COLUMN_BOTTLENECK] = {"bottleneck", TYPE_FLAG, IN_ROW | UNLESS_NULL},
    [COLUMN_AGAINST] = {"against", TYPE_TEXT, IN_COMPARISON},
    [COLUMN_WEAKER_QUALITY] = {"quality", TYPE_TEXT, IN_COMPARISON},
    [COLUMN_BASELINE] = {"baseline", TYPE_NUMBER, IN_VERDICTS},
    [COLUMN_CHANGE] = {"change", TYPE_NUMBER, IN_CSV | IN_VERDICTS},
    [COLUMN_LOW] = {"low", TYPE_NUMBER, IN_CSV | IN_VERDICTS},
    [COLUMN_HIGH] = {"high", TYPE_NUMBER, IN_CSV | IN_VERDICTS},
    [COLUMN_VERDICT] = {"verdict", TYPE_TEXT, IN_CSV | IN_VERDICTS},
    [COLUMN_LIMIT] = {"limit", TYPE_NUMBER, IN_VERDICTS | UNLESS_NULL},
    [COLUMN_GATE] = {"gate", TYPE_TEXT, IN_VERDICTS | UNLESS_NULL},
    [COLUMN_CASE] = {"case", TYPE_TEXT, IN_CSV | IN_LINE},
    [COLUMN_DATE] = {"date", TYPE_TEXT, IN_CSV | IN_LINE},
    [COLUMN_TAGS] = {"tags", TYPE_PAIRS, IN_CSV | IN_LINE},
    [COLUMN_PARAMETERS] = {"parameters", TYPE_PAIRS, IN_CSV | IN_LINE},
    [COLUMN_FILTER] = {"filter", TYPE_TEXT, EVERYWHERE},
};

static void fill_measure(struct fields *fields, const struct measure *measure)
{
    fields->texts[COLUMN_EVENT] = measure->label;
    fields->texts[COLUMN_UNIT] = measure->unit;
    fields->texts[COLUMN_REMARK] = measure->remark;
    fields->texts[COLUMN_CANONICAL] = measure->canonical;
    fields->texts[COLUMN_LEVELS] = levels_letters(measure->levels);
    fields->texts[COLUMN_FILTER] = measure->filter;
    fields->texts[COLUMN_TYPED] = measure->typed;
    if (measure->extent != EXTENT_CPU)
        fields->texts[COLUMN_DOMAIN] = extent_names[measure->extent];
    if (measure->is_gauge)
        fields->numbers[COLUMN_GAUGE] = 1;
    if (measure_is_metric(measure))
        fields->numbers[COLUMN_METRIC] = 1;
    else if (measure->steadiness != STEADY_NOT)
        fields->texts[COLUMN_STEADY] = steadiness_names[measure->steadiness];
}

static void fill_point(struct fields *fields, const struct atlas *atlas, const struct point *point)
{
    if (point->at[AXIS_PART])
        fields->texts[COLUMN_PART] = atlas_label(atlas, point->at[AXIS_PART])->text;
    if (point->at[AXIS_FUNCTION])
        fields->texts[COLUMN_OBJECT] = atlas_label(atlas, point->at[AXIS_FUNCTION])->object;
    const struct label *task =
        point->at[AXIS_TASK] ? atlas_label(atlas, point->at[AXIS_TASK]) : NULL;
    if (task && task->program)
        fields->texts[COLUMN_PROGRAM] = atlas_label(atlas, task->program)->text;
    if (task && task->pid) {
        fields->numbers[COLUMN_PID] = task->pid;
        fields->numbers[COLUMN_TID] = task->tid;
    }
}

static void fill_sample(struct fields *fields, const struct row *row)
{
    fields->texts[COLUMN_QUALITY] = quality_names[row->quality];
    fields->texts[COLUMN_REASON] = row->reason;
    fields->numbers[COLUMN_VALUE] = row->value;
    fields->numbers[COLUMN_RAW] = row->raw;
    fields->numbers[COLUMN_COVERAGE] = row->coverage;
    fields->numbers[COLUMN_TIME] = row->time;
    fields->numbers[COLUMN_STDDEV] = row->stddev;
    fields->numbers[COLUMN_MIN] = row->min;
    fields->numbers[COLUMN_MEDIAN] = row->median;
    fields->numbers[COLUMN_MAX] = row->max;
    fields->numbers[COLUMN_SPREAD] = row->spread;
    if (row->length > 0)
        fields->numbers[COLUMN_LENGTH] = row->length;
    if (row->running_time > 0)
        fields->numbers[COLUMN_RUNNING_TIME] = (long double)row->running_time;
}

static void fill_findings(struct fields *fields, const struct row *row)
{
    const struct tree_place *tree = row_tree(row);
    if (row->threshold != THRESHOLD_UNKNOWN)
        fields->numbers[COLUMN_OVER_THRESHOLD] = row->threshold == THRESHOLD_PASSED;
    if (!tree)
        return;
    fields->numbers[COLUMN_LEVEL] = tree->level;
    fields->texts[COLUMN_PARENT] = tree->parent;
    fields->numbers[COLUMN_BOTTLENECK] = row->is_bottleneck;
}

static void fill_comparison(struct fields *fields, const struct result *result,
                            const struct comparison *comparison)
{
    fields->texts[COLUMN_AGAINST] = result->against_baseline ? "baseline" : "command";
    fields->texts[COLUMN_WEAKER_QUALITY] = quality_names[comparison->quality];
    fields->texts[COLUMN_VERDICT] = verdict_names[comparison->verdict];
    fields->numbers[COLUMN_BASELINE] = comparison->baseline;
    fields->numbers[COLUMN_CHANGE] = comparison->change;
    fields->numbers[COLUMN_LOW] = comparison->low;
    fields->numbers[COLUMN_HIGH] = comparison->high;
    if (comparison->gate != GATE_NONE) {
        fields->numbers[COLUMN_LIMIT] = comparison->limit;
        fields->texts[COLUMN_GATE] = gate_names[comparison->gate];
    }
}

void fields_fill(struct fields *fields, struct arena *arena, const struct result *result,
                 const struct row *row)
{
    for (enum column_id id = 0; id < COLUMN_COUNT; id++) {
        fields->texts[id] = NULL;
        fields->numbers[id] = NAN;
    }
    fields->texts[COLUMN_PLACE] = result_place(arena, result, row);
    fields->numbers[COLUMN_COMMAND] = result_command_index(result, row_case(row));
    fill_measure(fields, row->measure);
    fill_point(fields, result->atlas, &row->point);
    fill_sample(fields, row);
    fill_findings(fields, row);
    if (row->comparison)
        fill_comparison(fields, result, row->comparison);
}

void fields_add_origin(struct fields *fields, struct arena *arena, const struct result *result,
                       const struct row *row)
{
    const struct command *command =
        result->case_count > 0 ? &result->cases[row_case(row)].command : NULL;
    fields->tags = result->tags;
    fields->parameters = command ? command->parameters : (struct pairs){0};
    fields->texts[COLUMN_CASE] = command ? command_name(arena, command) : NULL;
    fields->texts[COLUMN_DATE] = words_date(arena, result->date);
    fields->texts[COLUMN_TAGS] = words_pairs(arena, fields->tags);
    fields->texts[COLUMN_PARAMETERS] = words_pairs(arena, fields->parameters);
}
