#include "pfcount/result/derive.h"

#include <math.h>
#include <sys/param.h>

#include "pfcount/result/blend.h"
#include "pfcount/result/bottleneck.h"
#include "pfcount/result/runs.h"

/* A metric at the point in hand. */
struct derivation {
    const struct measure *measure;
    const struct metric *metric;
    const struct row **rows; /* For each input; NULL where it has none. */
    long double *values;
    bool used;
};

struct deriver {
    struct arena *arena;
    struct notes *notes;
    /* For each measure, its latest row with a place and without one. */
    const struct row **placed, **placeless;
    const struct row *period; /* The first row of the case, origin, interval and region. */
    struct derivation *derivations;
    size_t derivation_count;
    struct rows output;
};

static bool is_placed(const struct row *row)
{
    return point_has(&row->point, INNER_AXES);
}

static const struct row *row_since(const struct row *const *rows, size_t measure,
                                   const struct row *first)
{
    return measure != NO_MEASURE && rows[measure] && rows[measure] >= first ? rows[measure] : NULL;
}

static const struct row *input_at(const struct deriver *deriver, size_t input,
                                  const struct row *first)
{
    const struct row *own = is_placed(first) ? row_since(deriver->placed, input, first) : NULL;
    return own ? own : row_since(deriver->placeless, input, deriver->period);
}

/*
 * Returns whether the metric belongs at the point that begins with the row `first`. An input
 * without a place, such as the wall time, serves every place.
 */
static bool find_inputs(const struct deriver *deriver, struct derivation *derivation,
                        const struct row *first)
{
    bool has_own = derivation->metric->inputs.count == 0;
    bool has_place = is_placed(first);
    for (size_t i = 0; i < derivation->metric->inputs.count; i++) {
        size_t input = derivation->measure->inputs[i];
        const struct row *shared = row_since(deriver->placeless, input, deriver->period);
        const struct row *own = has_place ? row_since(deriver->placed, input, first) : shared;
        if (!has_place && !own && row_since(deriver->placed, input, deriver->period))
            return false;
        has_own |= own != NULL;
        derivation->rows[i] = own ? own : shared;
    }
    return has_own;
}

static void evaluate_runs(struct arena *arena, const struct derivation *derivation, struct row *row)
{
    const struct metric *metric = derivation->metric;
    row->runs = ARENA_NEW(arena, long double, row->run_count);
    for (size_t run = 0; run < row->run_count; run++) {
        for (size_t i = 0; i < metric->inputs.count; i++) {
            const struct row *input = derivation->rows[i];
            derivation->values[i] = input && run < input->run_count ? input->runs[run] : NAN;
        }
        long double value = metric_evaluate(metric, derivation->values);
        row->runs[run] = isfinite((double)value) ? value : NAN;
    }
    runs_summarise(row);
}

static bool is_idle_kind(const struct derivation *derivation)
{
    for (size_t i = 0; i < derivation->metric->inputs.count; i++)
        if (derivation->rows[i] && derivation->rows[i]->running_time > 0)
            return false;
    return derivation->metric->tree.cores != NULL;
}

static void mark_quality(struct arena *arena, const struct derivation *derivation, struct row *row)
{
    struct blend blend = {0};
    const char *lacking = NULL;
    row->coverage = 1;
    for (size_t i = 0; i < derivation->metric->inputs.count; i++) {
        const struct row *input = derivation->rows[i];
        enum quality quality = input ? input->quality : QUALITY_NOT_COUNTED;
        blend_add(&blend, arena, quality, input ? input->reason : NULL);
        row->coverage = fmin(row->coverage, input ? input->coverage : 0);
        if (!lacking && !quality_has_value(quality))
            lacking = derivation->metric->inputs.items[i];
    }
    if (isnan(row->value)) {
        row->quality = quality_weaker(blend.missing.quality, QUALITY_NOT_COUNTED);
        row->reason = lacking                    ? arena_printf(arena, "no value for %s", lacking)
                      : is_idle_kind(derivation) ? "it did not run on these cores"
                                                 : "division by zero";
        return;
    }
    if (runs_with_value(row) < row->run_count)
        blend_add(&blend, arena, QUALITY_PARTIAL, "no value in some runs");
    blend_apply(&blend, row, "an input has no value");
}

static enum threshold judge_threshold(const struct deriver *deriver, const struct measure *measure,
                                      const struct row *first)
{
    const struct metric *threshold = measure->metric->threshold;
    struct arena scratch = {0};
    long double *values = metric_new_values(&scratch, threshold);
    for (size_t i = 0; i < threshold->inputs.count; i++) {
        const struct row *input = input_at(deriver, measure->threshold_inputs[i], first);
        values[i] = input ? input->value : NAN;
    }
    long double verdict = metric_evaluate(threshold, values);
    arena_release(&scratch);
    return isnan(verdict) ? THRESHOLD_UNKNOWN : verdict != 0 ? THRESHOLD_PASSED : THRESHOLD_KEPT;
}

static void mark_vendors(const struct deriver *deriver, const struct derivation *derivation,
                         const struct row *first, struct row *row)
{
    const struct metric *metric = derivation->metric;
    const char *doubt =
        metric->is_of_machine && point_has(&row->point, MACHINE_AXES | AXIS_BIT(AXIS_CGROUP))
            ? "its formula is for the whole machine; use --aggregate-results"
            : metric->doubt;
    if (doubt && row->quality < QUALITY_APPROXIMATE) {
        row->quality = QUALITY_APPROXIMATE;
        row->reason = doubt;
    }
    for (size_t i = 0; metric->tree.level > 0 && i < metric->inputs.count; i++) {
        uint64_t time = derivation->rows[i] ? derivation->rows[i]->running_time : 0;
        row->running_time = time > 0 && (row->running_time == 0 || time < row->running_time)
                                ? time
                                : row->running_time;
    }
    if (metric->threshold)
        row->threshold = judge_threshold(deriver, derivation->measure, first);
    if (metric->is_percentage)
        share_check(row, deriver->arena, deriver->notes);
}

static void add_metric_row(struct deriver *deriver, struct derivation *derivation,
                           const struct row *first)
{
    const struct metric *metric = derivation->metric;
    struct row *row = rows_add(deriver->arena, &deriver->output, derivation->measure, first->point);
    row->time = first->time;
    row->length = first->length;
    row->run_count = 1;
    for (size_t i = 0; i < metric->inputs.count; i++)
        if (derivation->rows[i])
            row->run_count = MAX(row->run_count, derivation->rows[i]->run_count);
    evaluate_runs(deriver->arena, derivation, row);
    mark_quality(deriver->arena, derivation, row);
    if (!isnan(row->value))
        mark_vendors(deriver, derivation, first, row);
    if (metric->is_share && row->value > 1)
        notes_add(deriver->notes,
                  "%s is more than 1, so a part exceeds its whole; its inputs were not counted "
                  "over the same work, or they overlap",
                  metric->name);
    if (metric->note && !derivation->used)
        notes_add(deriver->notes, "%s: %s", metric->name, metric->note);
    derivation->used = true;
}

static void index_rows(struct deriver *deriver, const struct row *first, const struct row *end,
                       bool placed)
{
    for (const struct row *row = first; row < end; row++)
        if (is_placed(row) == placed)
            (placed ? deriver->placed : deriver->placeless)[row->measure->index] = row;
}

static void derive_point(struct deriver *deriver, const struct row *first, const struct row *end)
{
    index_rows(deriver, first, end, true);
    for (const struct row *row = first; row < end; row++)
        rows_copy(deriver->arena, &deriver->output, row);
    struct rows *output = &deriver->output;
    size_t events_end = output->count;
    for (size_t i = 0; i < deriver->derivation_count; i++)
        if (find_inputs(deriver, &deriver->derivations[i], first))
            add_metric_row(deriver, &deriver->derivations[i], first);
    bottlenecks_find((struct rows){output->items + events_end, output->count - events_end},
                     deriver->arena, deriver->notes);
}

static const struct row *end_of(const struct row *first, const struct row *end, axis_set shared)
{
    const struct row *next = first + 1;
    while (next < end && points_agree(&first->point, &next->point, shared))
        next++;
    return next;
}

static void derive_points(struct deriver *deriver, const struct row *first, const struct row *end)
{
    for (const struct row *period_end = first; first < end;) {
        if (first == period_end) {
            deriver->period = first;
            period_end = end_of(first, end, ALL_AXES & ~INNER_AXES);
            index_rows(deriver, first, period_end, false);
        }
        const struct row *next = end_of(first, period_end, ALL_AXES);
        derive_point(deriver, first, next);
        first = next;
    }
}

struct rows derive_metrics(struct arena *arena, const struct result *result,
                           const struct rows *rows)
{
    const struct measures *measures = &result->measures;
    struct arena scratch = {0};
    struct deriver deriver = {.arena = arena, .notes = result->notes};
    for (size_t i = 0; rows->count > 0 && i < measures->count; i++) {
        const struct metric *metric = measures->items[i]->metric;
        if (metric)
            *ARENA_PUSH(&scratch, deriver.derivations, deriver.derivation_count) =
                (struct derivation){measures->items[i], metric,
                                    ARENA_NEW(&scratch, const struct row *, metric->inputs.count),
                                    metric_new_values(&scratch, metric), false};
    }
    if (deriver.derivation_count == 0)
        return *rows;
    deriver.placed = ARENA_NEW(&scratch, const struct row *, measures->count);
    deriver.placeless = ARENA_NEW(&scratch, const struct row *, measures->count);
    derive_points(&deriver, rows->items, rows->items + rows->count);
    arena_release(&scratch);
    return deriver.output;
}
