#include "pfcount/result/reconcile.h"

#include <math.h>
#include <string.h>

#include "arch/gap_causes.h"
#include "base/text.h"
#include "libevents/event.h"
#include "pfcount/result/aggregate.h"

struct reconciler {
    struct arena *arena;
    struct result *result;
    const struct result *hardware, *simulator;
    struct rows hardware_rows, simulator_rows; /* Totals. */
    const struct cpu_model *model;
    /* The simulator's rows of the case at hand, by their events' meanings. */
    struct numbering meanings;
    const struct row **partners;
};

static bool is_simulator(const struct result *result)
{
    return result_has_source(result, "simulate") || result_has_source(result, "trace");
}

static const char *generic_meaning(const struct reconciler *reconciler, const char *name)
{
    const char *after_pmu = strstr(name, "::");
    name = after_pmu ? after_pmu + 2 : name;
    const char *generic = generic_event_name(name);
    return generic ? generic : gap_generic_name(reconciler->model, name);
}

/* The generic name where there is one, in lower case. A simulator sees the user level only. */
static const char *meaning_of(const struct reconciler *reconciler, const struct measure *measure)
{
    const char *name = measure->canonical ? measure->canonical : measure->spelling.name;
    if (measure->levels != 0 && !(measure->levels & LEVEL_USER))
        return arena_printf(reconciler->arena, "%s:%s", name, levels_letters(measure->levels));
    const char *generic = generic_meaning(reconciler, name);
    if (!generic && !measure->typed)
        generic = generic_meaning(reconciler, measure->spelling.name);
    const char *after_pmu = strstr(name, "::");
    return text_lower(reconciler->arena, generic ? generic : after_pmu ? after_pmu + 2 : name);
}

static bool is_total_of(const struct row *row, size_t case_index)
{
    return row_case(row) == case_index && !row_is_interval(row) && !isnan(row->value);
}

static void index_partners(struct reconciler *reconciler, size_t case_index)
{
    reconciler->meanings = (struct numbering){.arena = reconciler->arena};
    reconciler->partners =
        ARENA_NEW(reconciler->arena, const struct row *, reconciler->simulator_rows.count);
    for (size_t i = 0; i < reconciler->simulator_rows.count; i++) {
        const struct row *row = &reconciler->simulator_rows.items[i];
        if (!is_total_of(row, case_index))
            continue;
        size_t number =
            numbering_add(&reconciler->meanings, key_of_text(meaning_of(reconciler, row->measure)));
        if (!reconciler->partners[number] ||
            (reconciler->partners[number]->measure->hidden && !row->measure->hidden))
            reconciler->partners[number] = row;
    }
}

static const struct row *partner_of(const struct reconciler *reconciler,
                                    const struct measure *measure)
{
    size_t number =
        numbering_find(&reconciler->meanings, key_of_text(meaning_of(reconciler, measure)));
    return number == NO_NUMBER ? NULL : reconciler->partners[number];
}

static long double count_of(const struct reconciler *reconciler, const char *formula)
{
    struct metric metric = {0};
    struct error error;
    if (!formula || !metric_define(reconciler->arena, "cause", formula, &metric, &error))
        return NAN;
    long double *inputs = metric_new_values(reconciler->arena, &metric);
    for (size_t i = 0; i < metric.inputs.count; i++) {
        const struct row *row =
            partner_of(reconciler, &(struct measure){.spelling.name = metric.inputs.items[i]});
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
    const char *meaning = meaning_of(reconciler, hardware->measure);
    const struct gap_cause *cause =
        gap_causes_for(reconciler->simulator->source, reconciler->model);
    for (; cause && cause->text; cause++)
        if (!cause->event || strcasestr(meaning, cause->event))
            add_candidate(arena, gap, cause->text, count_of(reconciler, cause->count));
    if (hardware->quality != QUALITY_EXACT)
        add_candidate(arena, gap,
                      arena_printf(arena, "the hardware's count is %s, not exact",
                                   quality_names[hardware->quality]),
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

static void add_gap(const struct reconciler *reconciler, size_t case_index,
                    const struct row *hardware, const struct row *simulated)
{
    struct result *result = reconciler->result;
    struct gap *gap = ARENA_PUSH(result->arena, result->gaps, result->gap_count);
    *gap = (struct gap){
        .case_index = case_index,
        .hardware_event = hardware->measure->label,
        .simulated_event = simulated->measure->label,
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

static void reconcile_case(struct reconciler *reconciler, size_t ours, size_t theirs)
{
    bool result_is_hardware = reconciler->hardware == reconciler->result;
    index_partners(reconciler, result_is_hardware ? theirs : ours);
    for (size_t i = 0; i < reconciler->hardware_rows.count; i++) {
        const struct row *row = &reconciler->hardware_rows.items[i];
        if (row->measure->hidden || !is_total_of(row, result_is_hardware ? ours : theirs))
            continue;
        const struct row *partner = partner_of(reconciler, row->measure);
        if (partner)
            add_gap(reconciler, ours, row, partner);
        else if (!measure_is_metric(row->measure))
            notes_add(reconciler->result->notes, "%s has no counterpart in the %s result",
                      row->measure->label, reconciler->simulator->source);
    }
}

static struct reconciler reconciler_new(const struct matchup *matchup)
{
    struct result *result = matchup->result;
    const struct result *baseline = matchup->reference;
    bool result_is_hardware = is_simulator(baseline) && !is_simulator(result);
    struct reconciler reconciler = {
        .arena = result->arena,
        .result = result,
        .hardware = result_is_hardware ? result : baseline,
        .simulator = result_is_hardware ? baseline : result,
    };
    const char *model =
        reconciler.hardware->model ? reconciler.hardware->model : reconciler.simulator->model;
    reconciler.model = model ? cpu_model_named(model) : NULL;
    return reconciler;
}

static bool refuse_strangers(const struct matchup *matchup, struct error *error)
{
    error_set(error, "no event of the %s baseline corresponds to one of this %s result",
              matchup->reference->source, matchup->result->source);
    return error_remedy(error, "count the same events in both, such as instructions");
}

bool reconcile_check(const struct matchup *matchup, struct error *error)
{
    struct reconciler reconciler = reconciler_new(matchup);
    const struct measures *ours = &matchup->result->measures;
    const struct measures *theirs = &matchup->reference->measures;
    struct numbering meanings = {.arena = reconciler.arena};
    for (size_t i = 0; i < theirs->count; i++)
        numbering_add(&meanings, key_of_text(meaning_of(&reconciler, theirs->items[i])));
    for (size_t i = 0; i < ours->count; i++)
        if (numbering_find(&meanings, key_of_text(meaning_of(&reconciler, ours->items[i]))) !=
            NO_NUMBER)
            return true;
    return refuse_strangers(matchup, error);
}

bool reconcile_result(const struct matchup *matchup, struct error *error)
{
    struct result *result = matchup->result;
    const struct result *baseline = matchup->reference;
    struct reconciler reconciler = reconciler_new(matchup);
    if (is_simulator(baseline) == is_simulator(result))
        notes_add(result->notes,
                  "the %s baseline stands for the hardware, and the %s result for "
                  "the simulator",
                  baseline->source, result->source);
    reconciler.hardware_rows = aggregate_places(result->arena, reconciler.hardware);
    reconciler.simulator_rows = aggregate_places(result->arena, reconciler.simulator);
    for (size_t i = 0; i < result_cases(result); i++)
        if (!matchup->flaws[i])
            reconcile_case(&reconciler, i, matchup->cases[i]);
    return result->gap_count > 0 || matchup->flaw || refuse_strangers(matchup, error);
}
