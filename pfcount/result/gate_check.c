#include "pfcount/result/gate_check.h"

#include <math.h>

#include "base/text.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/likeness.h"
#include "pfcount/result/named.h"

bool gate_check_limits(struct increase_limits limits, const struct measures *measures,
                       struct error *error)
{
    for (size_t i = 0; i < limits.count; i++) {
        const char *name = limits.items[i].name;
        if (name && !named_measure(measures, name)) {
            error_set(error, "--max-increase names %s, which is not measured", name);
            return named_remedy(measures, name, error);
        }
    }
    for (size_t i = 0; i < measures->count; i++)
        if (gate_limit_for(limits, measures->items[i]))
            return true;
    error_set(error, "--max-increase has no event to judge");
    return error_remedy(error, "add one with -e, or name a metric: --max-increase NAME=PERCENT");
}

static bool *which_have_values(struct arena *arena, const struct result *result)
{
    bool *has_value = ARENA_NEW(arena, bool, result->measures.count);
    for (size_t i = 0; i < result->rows.count; i++)
        has_value[result->rows.items[i].measure->index] |= !isnan(result->rows.items[i].value);
    return has_value;
}

static bool refuse_unlike(const char *difference, struct error *error)
{
    error_set(error, "%s", difference);
    return error_remedy(error, "count it in the same way, or save a new baseline");
}

/* A metric is like another if its formula and its inputs are. */
static bool check_metric(const struct matchup *matchup, const struct measure *ours,
                         const struct measure *theirs, struct error *error)
{
    struct arena *arena = matchup->result->arena;
    if (!ours->metric || !theirs->metric)
        return true;
    const char *our_formula = metric_written_out(arena, ours->metric);
    const char *their_formula = metric_written_out(arena, theirs->metric);
    if (!text_same(our_formula, their_formula) ||
        ours->metric->inputs.count != theirs->metric->inputs.count)
        return refuse_unlike(arena_printf(arena, "the baseline's %s is '%s', not '%s'", ours->label,
                                          their_formula, our_formula),
                             error);
    for (size_t i = 0; i < ours->metric->inputs.count; i++) {
        if (ours->inputs[i] == NO_MEASURE || theirs->inputs[i] == NO_MEASURE)
            continue;
        const struct measure *input = matchup->result->measures.items[ours->inputs[i]];
        const struct measure *other = matchup->reference->measures.items[theirs->inputs[i]];
        if (!measures_are_alike(input, other))
            return refuse_unlike(likeness_of_namesakes(arena, input, other), error);
    }
    return true;
}

static bool check_partner(const struct matchup *matchup, const struct measure *ours,
                          const bool *has_value, struct error *error)
{
    struct partner partner = matchup->measures[ours->index];
    if (partner.namesake)
        return refuse_unlike(likeness_of_namesakes(matchup->result->arena, ours, partner.namesake),
                             error);
    if (partner.same && has_value[partner.same->index])
        return check_metric(matchup, ours, partner.same, error);
    error_set(error, "the baseline has no value for %s", ours->label);
    return error_remedy(error, "save a new baseline that counts it, or name the events to "
                               "judge: --max-increase EVENT=PERCENT");
}

static bool check_measures(const struct matchup *matchup, struct gate_rules rules,
                           struct error *error)
{
    const struct measures *ours = &matchup->result->measures;
    const struct measures *theirs = &matchup->reference->measures;
    const bool *has_value = which_have_values(matchup->result->arena, matchup->reference);
    bool *is_paired = ARENA_NEW(matchup->result->arena, bool, theirs->count);
    for (size_t i = 0; i < ours->count; i++) {
        /* Under control there are calls only if there are regions. */
        bool may_be_unused =
            matchup->result->scope.is_controlled && measure_is(ours->items[i], CALLS);
        if (gate_limit_for(rules.limits, ours->items[i]) && !may_be_unused &&
            !check_partner(matchup, ours->items[i], has_value, error))
            return false;
        if (matchup->measures[i].same)
            is_paired[matchup->measures[i].same->index] = true;
    }
    for (size_t i = 0; rules.has_default_events && i < theirs->count; i++) {
        if (!is_paired[i] && gate_limit_for(rules.limits, theirs->items[i])) {
            error_set(error, "the baseline has %s, for which there is no value here",
                      theirs->items[i]->label);
            return error_remedy(
                error, "name the events to judge, with -e or --max-increase EVENT=PERCENT");
        }
    }
    return true;
}

bool gate_check(const struct matchup *matchup, struct gate_rules rules, struct error *error)
{
    if (!matchup_has_baseline(matchup) && matchup->result->case_count < 2) {
        error_set(error, "--max-increase has nothing to compare with");
        return error_remedy(error, "give --baseline RESULT, or several -c");
    }
    return likeness_check(matchup, error) &&
           gate_check_limits(rules.limits, &matchup->result->measures, error) &&
           (!matchup_has_baseline(matchup) || check_measures(matchup, rules, error));
}

bool gate_check_calls(const struct matchup *matchup, struct error *error)
{
    const struct result *result = matchup->result;
    const char *entry = triggers_entry(&result->scope.triggers);
    if (result->scope.target == TARGET_FILE || (!entry && !result->scope.is_unrecorded))
        return true;
    struct rows sums =
        aggregate_rows(result->arena, result, (struct projection){.kept = ALL_AXES & ~SUMMED_AXES});
    for (size_t i = 0; i < sums.count; i++) {
        const struct row *row = &sums.items[i];
        if (!measure_is(row->measure, CALLS) || row->value != 0 || row_is_interval(row) ||
            !matchup_judges(matchup, row_case(row)))
            continue;
        const char *place = result_place(result->arena, result, row);
        error_set(error, "--max-increase cannot judge: %s was never called",
                  place   ? place
                  : entry ? entry
                          : "the function");
        return error_remedy(error, "check that it was not inlined, renamed or left out");
    }
    return true;
}
