#include "pfcount/result/gate.h"

#include <math.h>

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

const char *gate_subject(const struct result *result, const struct row *row)
{
    const char *title = measure_title(result->arena, row->measure);
    const char *place = result_place(result->arena, result, row);
    return place ? arena_printf(result->arena, "%s on %s", title, place) : title;
}

static const char *label_of(const struct result *result, const struct row *row)
{
    const char *label = gate_subject(result, row);
    if (result->case_count > 1)
        label = arena_printf(result->arena, "%s of %s", label,
                             result_case_words(result->arena, result, row_case(row)));
    return label;
}

static void refuse_in(struct keeper *keeper, const struct result *owner, const struct row *row,
                      const char *why, const char *remedy)
{
    if (keeper->refused)
        return;
    keeper->refused = true;
    error_set(keeper->refusal, "--max-increase cannot judge %s: %s", label_of(owner, row), why);
    error_remedy(keeper->refusal, "%s", remedy);
}

static void refuse(struct keeper *keeper, const struct row *row, const char *why,
                   const char *remedy)
{
    refuse_in(keeper, keeper->result, row, why, remedy);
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
            refuse_in(keeper, reference, row, "it is missing here",
                      point_has(&row->point, SUMMED_AXES)
                          ? "use --aggregate-results"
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
