#include "pfcount/result/derive.h"

#include <math.h>
#include <sys/param.h>

#include "pfcount/result/blend.h"
#include "pfcount/result/names.h"
#include "pfcount/result/runs.h"

/* A metric, and the number among the event names of each of its inputs. */
struct binding {
    const struct metric *metric;
    size_t *events;
    const struct row **rows; /* In the place at hand; NULL where it has none. */
    long double *values;
    bool used;
};

struct deriver {
    struct arena *arena;
    struct arena scratch;
    struct notes *notes;
    struct names events;
    /* For each event name, its latest row with a place and without one. */
    const struct row **placed, **placeless;
    const struct row *period; /* The first row of the command and time at hand. */
    struct binding *bindings;
    size_t binding_count;
    struct rows output;
};

static size_t event_for(const struct names *events, const char *input)
{
    size_t found = names_find(events, input);
    for (size_t i = 0; found == NO_NAME && i < events->count; i++)
        if (metric_input_matches(input, events->items[i]))
            found = i;
    return found;
}

static void bind_metric(struct deriver *deriver, const struct metric *metric)
{
    struct arena *scratch = &deriver->scratch;
    struct binding *binding = ARENA_PUSH(scratch, deriver->bindings, deriver->binding_count);
    binding->metric = metric;
    binding->events = ARENA_NEW(scratch, size_t, metric->input_count);
    binding->rows = ARENA_NEW(scratch, const struct row *, metric->input_count);
    binding->values = ARENA_NEW(scratch, long double, metric->input_count);
    for (size_t i = 0; i < metric->input_count; i++)
        binding->events[i] = event_for(&deriver->events, metric->inputs[i]);
}

static const struct row *row_since(const struct row *const *rows, size_t event,
                                   const struct row *first)
{
    return event != NO_NAME && rows[event] && rows[event] >= first ? rows[event] : NULL;
}

/*
 * Returns whether the metric belongs in the place that begins with the row `first`. An input
 * without a place, such as the wall time, serves every place.
 */
static bool find_inputs(const struct deriver *deriver, struct binding *binding,
                        const struct row *first)
{
    bool has_own = binding->metric->input_count == 0;
    for (size_t i = 0; i < binding->metric->input_count; i++) {
        size_t event = binding->events[i];
        const struct row *shared = row_since(deriver->placeless, event, deriver->period);
        const struct row *own = first->place ? row_since(deriver->placed, event, first) : shared;
        if (!first->place && !own && row_since(deriver->placed, event, deriver->period))
            return false;
        has_own |= own != NULL;
        binding->rows[i] = own ? own : shared;
    }
    return has_own;
}

static void evaluate_runs(struct arena *arena, const struct binding *binding, struct row *row)
{
    const struct metric *metric = binding->metric;
    row->runs = ARENA_NEW(arena, long double, row->run_count);
    for (size_t run = 0; run < row->run_count; run++) {
        for (size_t i = 0; i < metric->input_count; i++) {
            const struct row *input = binding->rows[i];
            binding->values[i] = input && run < input->run_count ? input->runs[run] : NAN;
        }
        long double value = metric_evaluate(metric, binding->values);
        row->runs[run] = isfinite((double)value) ? value : NAN;
    }
    runs_summarise(row);
}

static void mark_quality(struct arena *arena, const struct binding *binding, struct row *row)
{
    struct blend blend = {0};
    const char *lacking = NULL;
    row->coverage = 1;
    for (size_t i = 0; i < binding->metric->input_count; i++) {
        const struct row *input = binding->rows[i];
        enum quality quality = input ? input->quality : QUALITY_NOT_COUNTED;
        blend_add(&blend, arena, quality, input ? input->reason : NULL);
        row->coverage = fminl(row->coverage, input ? input->coverage : 0);
        if (!lacking && !quality_has_value(quality))
            lacking = binding->metric->inputs[i];
    }
    if (isnan(row->value)) {
        row->quality = quality_weaker(blend.missing.quality, QUALITY_NOT_COUNTED);
        row->reason =
            lacking ? arena_printf(arena, "no value for %s", lacking) : "division by zero";
        return;
    }
    if (runs_with_value(row) < row->run_count)
        blend_add(&blend, arena, QUALITY_PARTIAL, "no value in some runs");
    blend_apply(&blend, row, "an input has no value");
}

static void add_metric_row(struct deriver *deriver, struct binding *binding,
                           const struct row *first)
{
    const struct metric *metric = binding->metric;
    struct row *row = rows_add(deriver->arena, &deriver->output, metric->name);
    row->unit = metric->unit;
    row->command = first->command;
    row->place = first->place;
    row->time = first->time;
    row->is_metric = row->may_be_missing = true;
    row->run_count = 1;
    for (size_t i = 0; i < metric->input_count; i++)
        if (binding->rows[i])
            row->run_count = MAX(row->run_count, binding->rows[i]->run_count);
    evaluate_runs(deriver->arena, binding, row);
    mark_quality(deriver->arena, binding, row);
    if (metric->is_share && row->value > 1)
        notes_add(deriver->notes,
                  "%s is more than 1, so a part exceeds its whole; its inputs were not counted "
                  "over the same work, or they overlap",
                  metric->name);
    if (metric->note && !binding->used)
        notes_add(deriver->notes, "%s: %s", metric->name, metric->note);
    binding->used = true;
}

/* Backwards, so that the first of two rows with one name is the one kept. */
static void index_rows(struct deriver *deriver, const struct row *first, const struct row *end,
                       bool placed)
{
    const struct row **index = placed ? deriver->placed : deriver->placeless;
    while (end > first) {
        const struct row *row = --end;
        if (!row->is_metric && (row->place != NULL) == placed)
            index[names_find(&deriver->events, row->event)] = row;
    }
}

static void derive_place(struct deriver *deriver, const struct row *first, const struct row *end)
{
    index_rows(deriver, first, end, true);
    for (const struct row *row = first; row < end; row++)
        *rows_add(deriver->arena, &deriver->output, NULL) = *row;
    for (size_t i = 0; i < deriver->binding_count; i++)
        if (find_inputs(deriver, &deriver->bindings[i], first))
            add_metric_row(deriver, &deriver->bindings[i], first);
}

static const struct row *end_of(const struct row *first, const struct row *end,
                                bool (*same)(const struct row *, const struct row *))
{
    const struct row *next = first + 1;
    while (next < end && same(first, next))
        next++;
    return next;
}

static void derive_places(struct deriver *deriver, const struct row *first, const struct row *end)
{
    for (const struct row *period_end = first; first < end;) {
        if (first == period_end) {
            deriver->period = first;
            period_end = end_of(first, end, rows_share_period);
            index_rows(deriver, first, period_end, false);
        }
        const struct row *next = end_of(first, period_end, rows_share_place);
        derive_place(deriver, first, next);
        first = next;
    }
}

struct rows derive_metrics(struct arena *arena, const struct metrics *metrics,
                           const struct rows *rows, struct notes *notes)
{
    if (metrics->count == 0 || rows->count == 0)
        return *rows;
    struct deriver deriver = {.arena = arena, .notes = notes};
    deriver.events.arena = &deriver.scratch;
    for (size_t i = 0; i < rows->count; i++)
        if (!rows->items[i].is_metric)
            names_add(&deriver.events, rows->items[i].event);
    deriver.placed = ARENA_NEW(&deriver.scratch, const struct row *, deriver.events.count);
    deriver.placeless = ARENA_NEW(&deriver.scratch, const struct row *, deriver.events.count);
    for (size_t i = 0; i < metrics->count; i++)
        bind_metric(&deriver, &metrics->items[i]);
    derive_places(&deriver, rows->items, rows->items + rows->count);
    arena_release(&deriver.scratch);
    return deriver.output;
}
