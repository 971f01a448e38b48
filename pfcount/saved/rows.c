#include "pfcount/saved/rows.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

#include "base/limits.h"
#include "base/text.h"
#include "libevents/event.h"
#include "pfcount/result/runs.h"
#include "pfcount/saved/release_1_0.h"

struct row_loader {
    struct reader reader;
    struct result *result;
    bool is_in_inputs;
    bool is_hidden; /* The measure of the row in hand. */
    struct arena scratch;
    struct numbering kinds; /* By all that a row says of its measure. */
    struct measure **measures;
    struct numbering times;
};

size_t saved_read_case(struct reader *reader, const struct result *result,
                       const struct node *object)
{
    return (size_t)reader_whole(reader, object, "command", (int64_t)result_cases(result) - 1, 0);
}

static void read_vendors_keys(struct reader *reader, const struct node *object,
                              struct metric *metric)
{
    const char *formula = reader_text(reader, object, "threshold");
    struct metric *threshold = formula ? ARENA_NEW(reader->arena, struct metric, 1) : NULL;
    if (threshold && !reader->failed)
        reader->failed =
            !metric_define(reader->arena, metric->name, formula, threshold, reader->error);
    metric->threshold = reader->failed ? NULL : threshold;
    metric->doubt = reader_text(reader, object, "doubt");
    metric->is_percentage = reader_flag(object, "percentage");
    metric->is_of_machine = reader_flag(object, "whole_machine");
    metric->tree = (struct tree_place){
        (unsigned)reader_whole(reader, object, "level", MOST_TREE_LEVELS, 0),
        reader_text(reader, object, "parent"), reader_text(reader, object, "cores"),
        reader_text(reader, object, "meaning"), reader_flag(object, "has_children")};
    const struct node *labels = reader_list(reader, object, "inputs");
    const struct node *label = NULL;
    if (labels && node_count(labels) != metric->inputs.count)
        reader_fail(reader, "\"inputs\" does not have one for each event of the formula");
    for (size_t i = 0; !reader->failed && i < node_count(labels); i++) {
        const char *text = reader_item_text(reader, label = node_next(labels, label), "inputs");
        if (!text_equal(text, metric->inputs.items[i]))
            metric_relabel(reader->arena, metric, metric->inputs.items[i], text);
    }
}

static bool read_metric(void *context, const struct node *object)
{
    struct row_loader *loader = context;
    struct reader *reader = &loader->reader;
    struct measures *measures = &loader->result->measures;
    struct metric *metric = ARENA_NEW(reader->arena, struct metric, 1);
    const char *name = reader_needed_text(reader, object, "name");
    const char *formula = reader_needed_text(reader, object, "formula");
    metric->unit = reader_text(reader, object, "unit");
    metric->is_share = reader_flag(object, "share");
    if (measures->count == MAX_METRICS)
        reader_fail(reader, "there are more than the limit of %d", MAX_METRICS);
    if (reader->failed || !metric_define(reader->arena, name, formula, metric, reader->error))
        return false;
    read_vendors_keys(reader, object, metric);
    measures_add(reader->arena, measures, measure_of_metric(reader->arena, metric));
    return !reader->failed;
}

static struct measure *measure_for_metric(struct row_loader *loader, const struct measure *row_says)
{
    struct arena *arena = loader->reader.arena;
    struct measures *measures = &loader->result->measures;
    for (size_t i = 0; i < measures->count && measures->items[i]->metric; i++)
        if (text_same(measures->items[i]->label, row_says->label))
            return measures->items[i];
    struct metric nameless = {.name = row_says->label, .unit = row_says->unit};
    struct measure measure = measure_of_metric(arena, &nameless);
    measure.metric = NULL;
    return measures_add(arena, measures, measure);
}

static struct measure *new_measure(struct row_loader *loader, const struct node *object)
{
    struct reader *reader = &loader->reader;
    struct measure measure = {
        .label = reader_needed_text(reader, object, "event"),
        .typed = reader_text(reader, object, "typed"),
        .canonical = reader_text(reader, object, "canonical"),
        .levels = reader_levels(reader, object),
        .filter = reader_text(reader, object, "filter"),
        .unit = reader_text(reader, object, "unit"),
        .remark = reader_text(reader, object, "remark"),
        .steadiness = READER_CHOICE(reader, object, "steady", steadiness_names, STEADY_NOT),
        .extent = READER_CHOICE(reader, object, "domain", extent_names, EXTENT_CPU),
        .is_gauge = reader_flag(object, "gauge"),
        .hidden = loader->is_hidden,
        .may_be_missing = true,
    };
    if (reader_flag(object, "metric"))
        return measure_for_metric(loader, &measure);
    /* A row that someone has given another event's name is taken at its word. */
    const char *generic = measure.typed ? NULL : generic_event_name(measure.label);
    if (generic && result_has_source(loader->result, "live") && !loader->result->model &&
        !text_equal(generic, measure.canonical))
        measure.canonical = NULL;
    struct measure *added = measures_add(reader->arena, &loader->result->measures, measure);
    if (!added->canonical)
        measure_from_label(added, loader->result, reader_glance(reader, object, "reason"));
    return added;
}

static const struct measure *read_measure(struct row_loader *loader, const struct node *object)
{
    static const char *const keys[] = {"event", "typed", "canonical", "levels", "filter", "unit"};
    const char *fields[COUNT_OF(keys) + 1];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *text = reader_glance(&loader->reader, object, keys[i]);
        fields[i] = text ? text : "\x1e";
    }
    fields[COUNT_OF(keys)] = reader_flag(object, "metric") ? "metric"
                             : loader->is_hidden           ? "input"
                                                           : "";
    struct arena scratch = {0};
    size_t known = loader->kinds.count;
    size_t kind = numbering_add(&loader->kinds,
                                key_of_text(text_join(&scratch, fields, COUNT_OF(fields), "\x1f")));
    arena_release(&scratch);
    if (kind == known)
        *ARENA_PUSH(&loader->scratch, loader->measures, known) = new_measure(loader, object);
    return loader->measures[kind];
}

static uint32_t read_label(struct row_loader *loader, const struct node *object, enum axis axis,
                           const char *text)
{
    struct reader *reader = &loader->reader;
    const char *file = axis == AXIS_FUNCTION ? reader_glance(reader, object, "object") : NULL;
    if (file)
        return atlas_add_function(loader->result->atlas, text, file);
    const char *program = axis == AXIS_TASK ? reader_glance(reader, object, "program") : NULL;
    if (!program)
        return atlas_add(loader->result->atlas, text);
    return atlas_add_task(loader->result->atlas, program,
                          (pid_t)reader_whole(reader, object, "pid", INT_MAX, 0),
                          (pid_t)reader_whole(reader, object, "tid", INT_MAX, 0));
}

static void read_coordinate(struct row_loader *loader, const struct node *object,
                            const struct node *holder, enum axis axis, struct point *point)
{
    if (axes[axis].prefix) {
        int64_t number = reader_whole(&loader->reader, holder, axes[axis].name, INT_MAX - 1, -1);
        point->at[axis] = (uint32_t)(number + 1);
        return;
    }
    const char *text = reader_glance(&loader->reader, holder, axes[axis].name);
    if (text)
        point->at[axis] = read_label(loader, object, axis, text);
}

static struct point read_point(struct row_loader *loader, const struct node *object)
{
    struct point point = {0};
    const struct node *at = node_get(object, "at");
    size_t case_index = saved_read_case(&loader->reader, loader->result, object);
    const struct scope *scope = result_case_scope(loader->result, case_index);
    enum axis other_kind = triggers_name_rows(&scope->triggers) ? AXIS_FUNCTION : AXIS_CALL;
    point.at[AXIS_CASE] = coordinate_of(case_index);
    read_coordinate(loader, object, object, AXIS_PART, &point);
    for (enum axis axis = 0; node_count(at) > 0 && axis < AXIS_COUNT; axis++)
        if (AXIS_BIT(axis) & PUBLIC_PLACE_AXES && axis != other_kind)
            read_coordinate(loader, object, at, axis, &point);
    const char *place = reader_glance(&loader->reader, object, "place");
    if (place && !point_has(&point, PLACE_AXES))
        point_from_place(loader->result->atlas, place, &point);
    return point;
}

/* `value` has the last word: a single run is that value, whatever `runs` says. */
static void read_runs(struct reader *reader, const struct node *object, struct row *row)
{
    const struct node *runs = reader_list(reader, object, "runs");
    long double value = row->value;
    row->run_count = MAX(node_count(runs), 1);
    row->runs = ARENA_NEW(reader->arena, long double, row->run_count);
    const struct node *item = NULL;
    for (size_t i = 0; i < row->run_count; i++) {
        item = node_count(runs) > 0 ? node_next(runs, item) : NULL;
        long double run = reader_item_number(reader, item, "runs");
        row->runs[i] = row->run_count == 1 || isnan(value) ? value : run;
    }
    runs_summarise(row);
    if (isnan(row->value) && !isnan(value))
        reader_fail(reader, "it has a value, but none of its runs has");
    row->value = value;
    if (isnan(row->stddev))
        return;
    /* Saved runs are rounded, so what was saved is nearer than what they give. */
    long double stddev = reader_number(reader, object, "stddev");
    long double median = reader_number(reader, object, "median");
    row->stddev = stddev >= 0 ? stddev : row->stddev;
    row->median = isnan(median) ? row->median : median;
}

static bool read_row(void *context, const struct node *object)
{
    struct row_loader *loader = context;
    struct reader *reader = &loader->reader;
    struct point point = read_point(loader, object);
    bool is_hidden_function = loader->is_in_inputs && point.at[AXIS_FUNCTION];
    loader->is_hidden = loader->is_in_inputs && !is_hidden_function;
    loader->result->hides_functions |= is_hidden_function;
    struct row *row =
        rows_add(reader->arena, &loader->result->rows, read_measure(loader, object), point);
    const struct measure *measure = row->measure;
    if (!node_get(object, "value"))
        reader_fail(reader, "\"value\" is missing");
    row->quality = READER_CHOICE(reader, object, "quality", quality_names, QUALITY_EXACT);
    row->value = quality_has_value(row->quality) ? reader_number(reader, object, "value") : NAN;
    if (isnan(row->value))
        row->quality = quality_weaker(row->quality, QUALITY_NOT_COUNTED);
    row->raw = reader_number(reader, object, "raw");
    row->coverage = (double)reader_number(reader, object, "coverage");
    row->time = (double)reader_number(reader, object, "time");
    row->length = fmax((double)reader_number(reader, object, "length"), 0);
    if (!isnan(row->time))
        row->point.at[AXIS_INTERVAL] =
            coordinate_of(numbering_add(&loader->times, KEY_OF(row->time)));
    row->running_time = (uint64_t)reader_whole(reader, object, "running_time", INT64_MAX, 0);
    row->spread = (double)reader_number(reader, object, "spread");
    row->reason = reader_text(reader, object, "reason");
    row->is_bottleneck = row_tree(row) && reader_flag(object, "bottleneck");
    if (measure->metric && node_get(object, "over_threshold"))
        row->threshold = reader_flag(object, "over_threshold") ? THRESHOLD_PASSED : THRESHOLD_KEPT;
    read_runs(reader, object, row);
    return !reader->failed;
}

/* The measures that stand for each time that an event was counted, in order. */
struct twins {
    const struct measure **items;
    size_t count;
    const struct row *point_start; /* Of the last point that had the event. */
    size_t used;                   /* At that point. */
};

/* An event that was asked for twice has two rows at each point, which are two measures. */
static void tell_twins_apart(struct result *result, struct arena *scratch)
{
    struct twins *all = ARENA_NEW(scratch, struct twins, result->measures.count);
    const struct row *point_start = result->rows.items;
    for (size_t i = 0; i < result->rows.count; i++) {
        struct row *row = &result->rows.items[i];
        if (!points_agree(&row->point, &point_start->point, ALL_AXES))
            point_start = row;
        struct twins *twins = &all[row->measure->index];
        twins->used = twins->point_start == point_start ? twins->used + 1 : 0;
        twins->point_start = point_start;
        if (twins->used == 0)
            continue;
        if (twins->used > twins->count) {
            struct measure twin = *row->measure;
            twin.metric = NULL;
            *ARENA_PUSH(scratch, twins->items, twins->count) =
                measures_add(result->arena, &result->measures, twin);
        }
        row->measure = twins->items[twins->used - 1];
    }
}

bool saved_read_rows(const struct document *document, struct result *result, struct error *error)
{
    struct row_loader loader = {.reader = {result->arena, error, false}, .result = result};
    loader.kinds.arena = loader.times.arena = &loader.scratch;
    bool is_read = document_each(document, "metrics", read_metric, &loader, error) &&
                   document_each(document, "results", read_row, &loader, error) &&
                   document_each(document, "left_out", read_row, &loader, error);
    loader.is_in_inputs = true;
    is_read = is_read && document_each(document, "inputs", read_row, &loader, error);
    if (is_read) {
        rows_regroup(&result->rows);
        tell_twins_apart(result, &loader.scratch);
        measures_bind_all(result->arena, &result->measures);
    }
    arena_release(&loader.scratch);
    return is_read;
}
