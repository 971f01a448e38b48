#include "pfcount/result/gate.h"

#include <math.h>

#include "base/text.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/compare.h"

/* A limit such as 0.3% is not a binary fraction, and a rise of exactly that much must pass. */
static const long double rounding = 1e-12L;

enum {
    MOST_NAMED = 8
};

struct gate_rules gate_rules_of(const struct job *job)
{
    return (struct gate_rules){job->limits, selection_is_default(&job->selection)};
}

/* A limit without a name is for the events asked for. More of a metric may well be better. */
const struct increase_limit *gate_limit_for(struct increase_limits limits,
                                            const struct measure *measure)
{
    const struct increase_limit *limit = limit_naming(limits, measure);
    for (size_t i = limits.count;
         !limit && !measure_is_metric(measure) && !measure->hidden && i-- > 0;)
        if (!limits.items[i].name)
            limit = &limits.items[i];
    return limit;
}

static bool check_named(struct increase_limit *limit, const struct measures *measures,
                        struct error *error)
{
    struct nearest nearest = {.typed = limit->name};
    for (size_t i = 0; i < measures->count; i++)
        if (limit_naming((struct increase_limits){limit, 1}, measures->items[i]))
            return true;
    for (size_t i = 0; i < measures->count; i++)
        nearest_offer(&nearest, measures->items[i]->label);
    error_set(error, "--max-increase names %s, which is not measured", limit->name);
    return nearest.best[0] ? error_remedy(error, "did you mean %s?", nearest.best)
                           : error_remedy(error, "add it with -e or -m");
}

bool gate_check_limits(struct increase_limits limits, const struct measures *measures,
                       struct error *error)
{
    for (size_t i = 0; i < limits.count; i++)
        if (limits.items[i].name && !check_named(&limits.items[i], measures, error))
            return false;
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

struct keeper {
    const struct matchup *matchup;
    struct result *result;
    const struct increase_limit **limits; /* For each measure. */
    struct strings exceeded;
    size_t exceeded_count;
    size_t *judged; /* For each case. */
    struct error *refusal;
    bool refused;
};

static const char *label_of(const struct result *result, const struct row *row)
{
    const char *label = row->measure->label;
    const char *place = result_place(result->arena, result, row);
    if (place)
        label = arena_printf(result->arena, "%s on %s", label, place);
    if (result->case_count > 1)
        label = arena_printf(result->arena, "%s of %s", label,
                             result_case_words(result->arena, result, row_case(row)));
    return label;
}

static void refuse(struct keeper *keeper, const struct row *row, const char *why,
                   const char *remedy)
{
    if (keeper->refused)
        return;
    keeper->refused = true;
    error_set(keeper->refusal, "--max-increase cannot judge %s: %s", label_of(keeper->result, row),
              why);
    error_remedy(keeper->refusal, "%s", remedy);
}

const char *gate_excess(struct arena *arena, const char *subject,
                        const struct comparison *comparison)
{
    const char *rise = isinf(comparison->change)
                           ? "rose from 0"
                           : arena_printf(arena, "changed by %+.4Lg%%", 100 * comparison->change);
    return arena_printf(arena, "%s %s, past the limit of %Lg%%", subject, rise,
                        100 * comparison->limit);
}

static void add_exceeded(struct keeper *keeper, const struct row *row)
{
    struct arena *arena = keeper->result->arena;
    if (keeper->exceeded_count++ < MOST_NAMED)
        strings_add(arena, &keeper->exceeded,
                    gate_excess(arena, label_of(keeper->result, row), row->comparison));
}

static void judge_interval(struct keeper *keeper, const struct row *row, double percent)
{
    struct comparison *comparison = row->comparison;
    long double limit = comparison->limit + fabsl(comparison->limit) * rounding;
    keeper->judged[row_case(row)]++;
    bool has_interval = comparison->verdict != VERDICT_UNKNOWN;
    if (!has_interval)
        notes_add(keeper->result->notes,
                  "--max-increase goes by those single runs, and so cannot be relied on");
    if ((has_interval ? comparison->low : comparison->change) > limit) {
        comparison->gate = GATE_FAILED;
        add_exceeded(keeper, row);
    } else if (!has_interval || comparison->high <= limit) {
        comparison->gate = GATE_PASSED;
    } else {
        notes_add(keeper->result->notes,
                  "the interval of %s straddles the limit of %g%%: more runs are needed (-r N)",
                  label_of(keeper->result, row), percent);
    }
}

static void judge_row(struct keeper *keeper, const struct row *row,
                      const struct increase_limit *limit)
{
    struct comparison *comparison = row->comparison;
    bool is_new_region = !isnan(row->value) && row->quality != QUALITY_PARTIAL &&
                         point_has(&row->point, NESTED_AXES) &&
                         !point_has(&row->point, SUMMED_AXES);
    if (!comparison && is_new_region)
        return;
    if (!comparison) {
        refuse(keeper, row,
               isnan(row->value) ? "it has no value" : "it has nothing to be held against",
               point_has(&row->point, SUMMED_AXES) && !isnan(row->value) ? "use --aggregate-results"
                                                                         : "");
        return;
    }
    comparison->limit = (long double)limit->percent / 100;
    comparison->gate = GATE_UNDECIDED;
    if (comparison->quality == QUALITY_PARTIAL)
        refuse(keeper, row,
               row->quality == QUALITY_PARTIAL ? "its count is partial"
                                               : "the count that it is held against is partial",
               "");
    else if (comparison->verdict != VERDICT_UNKNOWN ||
             comparison_is_clouded(keeper->result, comparison))
        judge_interval(keeper, row, limit->percent);
    else if (limit->name)
        refuse(keeper, row, "it varies from run to run", "more runs are needed (-r N)");
    else
        notes_add(keeper->result->notes,
                  "%s varies from run to run, so --max-increase passes it over: more runs are "
                  "needed (-r N)",
                  row->measure->label);
}

/* A CPU, rank or program that the reference has and the result lacks would pass unseen. */
static void find_lost_rows(struct keeper *keeper, const size_t *finders)
{
    const struct matchup *matchup = keeper->matchup;
    const struct result *reference = matchup->reference;
    const struct measures *ours = &keeper->result->measures;
    bool *is_limited = ARENA_NEW(keeper->result->arena, bool, reference->measures.count);
    size_t *seekers = ARENA_NEW(keeper->result->arena, size_t, result_cases(reference));
    for (size_t i = 0; i < ours->count; i++)
        if (keeper->limits[i] && matchup->measures[i].same)
            is_limited[matchup->measures[i].same->index] = true;
    for (size_t i = 0; i < result_cases(keeper->result); i++)
        seekers[matchup->cases[i]] += matchup_judges(matchup, i);
    for (size_t i = 0; i < reference->rows.count; i++) {
        const struct row *row = &reference->rows.items[i];
        if (is_limited[row->measure->index] && row_is_whole(row) &&
            finders[i] < seekers[row_case(row)])
            refuse(keeper, row, "it is missing here",
                   point_has(&row->point, SUMMED_AXES) ? "use --aggregate-results"
                                                       : "if that is meant, save a new baseline");
    }
}

static enum gate_outcome conclude(const struct keeper *keeper, struct error *error)
{
    const struct result *result = keeper->result;
    if (keeper->exceeded_count > 0) {
        error_set(error, "%s%s", strings_join(result->arena, keeper->exceeded, "; "),
                  keeper->exceeded_count > MOST_NAMED ? "; and others" : "");
        return GATE_EXCEEDED;
    }
    if (keeper->refused)
        return GATE_REFUSED;
    for (size_t i = 0; i < result_cases(result); i++) {
        if (matchup_judges(keeper->matchup, i) && keeper->judged[i] == 0) {
            error_set(error, "--max-increase could judge no event");
            error_remedy(error, "more runs are needed (-r N)");
            return GATE_REFUSED;
        }
    }
    return GATE_OPEN;
}

enum gate_outcome gate_apply(const struct matchup *matchup, struct increase_limits limits,
                             const size_t *finders, struct error *error)
{
    struct result *result = matchup->result;
    struct keeper keeper = {.matchup = matchup, .result = result, .refusal = error};
    keeper.judged = ARENA_NEW(result->arena, size_t, result_cases(result));
    keeper.limits = ARENA_NEW(result->arena, const struct increase_limit *, result->measures.count);
    for (size_t i = 0; i < result->measures.count; i++)
        keeper.limits[i] = gate_limit_for(limits, result->measures.items[i]);
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        const struct increase_limit *limit = keeper.limits[row->measure->index];
        if (limit && row_is_whole(row) && matchup_judges(matchup, row_case(row)))
            judge_row(&keeper, row, limit);
    }
    find_lost_rows(&keeper, finders);
    return conclude(&keeper, error);
}
