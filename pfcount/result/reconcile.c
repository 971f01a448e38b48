#include "pfcount/result/reconcile.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "arch/gap_causes.h"
#include "base/text.h"
#include "libevents/event.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/compare.h"
#include "pfcount/result/names.h"

struct reconciler {
    struct arena *arena;
    struct result *result;
    const struct result *hardware, *simulator;
    struct rows hardware_rows, simulator_rows; /* Totals. */
    const struct cpu_model *model;
    /* The simulator's rows of the command at hand, by their events' meanings. */
    struct names meanings;
    const struct row **partners;
};

static bool is_simulator(const struct result *result)
{
    return result_has_source(result, "simulate") || result_has_source(result, "trace");
}

/* The generic name where there is one. A simulator sees the user level only. */
static const char *meaning_of(const struct reconciler *reconciler, const char *event)
{
    unsigned levels = 0;
    const char *name = event_name_without_levels(reconciler->arena, event, &levels);
    if (levels != 0 && !(levels & LEVEL_USER))
        return event;
    const char *after_pmu = strstr(name, "::");
    name = after_pmu ? after_pmu + 2 : name;
    const char *generic = generic_event_name(name);
    if (!generic)
        generic = gap_generic_name(reconciler->model, name);
    return generic ? generic : name;
}

static bool is_total_of(const struct row *row, size_t command)
{
    return row->command == command && !row_is_interval(row) && !isnan(row->value);
}

static void index_partners(struct reconciler *reconciler, size_t command)
{
    reconciler->meanings = (struct names){.arena = reconciler->arena};
    reconciler->partners =
        ARENA_NEW(reconciler->arena, const struct row *, reconciler->simulator_rows.count);
    for (size_t i = 0; i < reconciler->simulator_rows.count; i++) {
        const struct row *row = &reconciler->simulator_rows.items[i];
        if (!is_total_of(row, command))
            continue;
        size_t number = names_add(&reconciler->meanings, meaning_of(reconciler, row->event));
        if (!reconciler->partners[number] || (reconciler->partners[number]->hidden && !row->hidden))
            reconciler->partners[number] = row;
    }
}

static const struct row *partner_of(const struct reconciler *reconciler, const char *event)
{
    size_t number = names_find(&reconciler->meanings, meaning_of(reconciler, event));
    return number == NO_NAME ? NULL : reconciler->partners[number];
}

static long double count_of(const struct reconciler *reconciler, const char *formula)
{
    struct metric metric = {0};
    struct error error;
    if (!formula || !metric_define(reconciler->arena, "cause", formula, &metric, &error))
        return NAN;
    long double *inputs = ARENA_NEW(reconciler->arena, long double, metric.input_count);
    for (size_t i = 0; i < metric.input_count; i++) {
        const struct row *row = partner_of(reconciler, metric.inputs[i]);
        inputs[i] = row ? row->value : NAN;
    }
    return metric_evaluate(&metric, inputs);
}

static void add_candidate(struct arena *arena, struct gap *gap, const char *cause,
                          long double count)
{
    *ARENA_PUSH(arena, gap->candidates, gap->candidate_count) = (struct candidate){count, cause};
}

static void add_candidates(const struct reconciler *reconciler, struct gap *gap,
                           const struct row *hardware)
{
    struct arena *arena = reconciler->arena;
    const char *meaning = meaning_of(reconciler, hardware->event);
    const struct gap_cause *cause =
        gap_causes_for(reconciler->simulator->source, reconciler->model);
    for (; cause && cause->text; cause++)
        if (!cause->event || strcasestr(meaning, cause->event))
            add_candidate(arena, gap, cause->text, count_of(reconciler, cause->count));
    if (hardware->quality != QUALITY_EXACT)
        add_candidate(arena, gap,
                      arena_printf(arena, "the hardware's count is %s, not exact",
                                   quality_name(hardware->quality)),
                      NAN);
    if (hardware->stddev > 0)
        add_candidate(arena, gap, "the hardware's count varies from run to run", NAN);
}

/* Each candidate holds or does not, so the gap is set against every choice of them. */
static long double least_remainder(const struct gap *gap)
{
    long double least = gap->difference;
    for (size_t choice = 1; choice < (size_t)1 << gap->candidate_count; choice++) {
        long double remainder = gap->difference;
        for (size_t i = 0; i < gap->candidate_count; i++)
            remainder -= choice >> i & 1 ? gap->candidates[i].count : 0;
        if (fabsl(remainder) < fabsl(least))
            least = remainder;
    }
    return least;
}

static void add_gap(const struct reconciler *reconciler, size_t command, const struct row *hardware,
                    const struct row *simulated)
{
    struct result *result = reconciler->result;
    struct gap *gap = ARENA_PUSH(result->arena, result->gaps, result->gap_count);
    *gap = (struct gap){
        .command = command,
        .hardware_event = hardware->event,
        .simulated_event = simulated->event,
        .hardware = hardware->value,
        .simulated = simulated->value,
        .difference = hardware->value - simulated->value,
    };
    if (gap->difference != 0) {
        gap->share = gap->difference / fabsl(hardware->value);
        add_candidates(reconciler, gap, hardware);
    }
    gap->unexplained = least_remainder(gap);
}

static void reconcile_command(struct reconciler *reconciler, size_t command)
{
    index_partners(reconciler, compare_partner(reconciler->simulator, command));
    for (size_t i = 0; i < reconciler->hardware_rows.count; i++) {
        const struct row *row = &reconciler->hardware_rows.items[i];
        if (row->hidden || !is_total_of(row, compare_partner(reconciler->hardware, command)))
            continue;
        const struct row *partner = partner_of(reconciler, row->event);
        if (partner)
            add_gap(reconciler, command, row, partner);
        else if (!row->is_metric)
            notes_add(reconciler->result->notes, "%s has no counterpart in the %s result",
                      row->event, reconciler->simulator->source);
    }
}

bool reconcile_result(struct result *result, const struct result *baseline, struct error *error)
{
    bool result_is_hardware = is_simulator(baseline) && !is_simulator(result);
    struct reconciler reconciler = {
        .arena = result->arena,
        .result = result,
        .hardware = result_is_hardware ? result : baseline,
        .simulator = result_is_hardware ? baseline : result,
    };
    if (is_simulator(baseline) == is_simulator(result))
        notes_add(result->notes,
                  "the %s baseline stands for the hardware, and the %s result for "
                  "the simulator",
                  baseline->source, result->source);
    const char *model =
        reconciler.hardware->model ? reconciler.hardware->model : reconciler.simulator->model;
    reconciler.model = model ? cpu_model_named(model) : NULL;
    reconciler.hardware_rows = aggregate_result(result->arena, reconciler.hardware);
    reconciler.simulator_rows = aggregate_result(result->arena, reconciler.simulator);
    for (size_t command = 0; command < MAX(result->command_count, 1); command++)
        reconcile_command(&reconciler, command);
    if (result->gap_count > 0)
        return true;
    error_set(error, "no event of the %s baseline corresponds to one of this %s result",
              baseline->source, result->source);
    return error_remedy(error, "count the same events in both, such as instructions");
}
