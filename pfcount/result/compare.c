#include "pfcount/result/compare.h"

#include <math.h>
#include <sys/param.h>

#include "pfcount/result/likeness.h"
#include "pfcount/result/runs.h"
#include "pfcount/result/welch.h"

const struct increase_limit *limit_naming(struct increase_limits limits,
                                          const struct measure *measure)
{
    struct arena scratch = {0};
    const struct increase_limit *found = NULL;
    for (size_t i = 0; i < limits.count; i++) {
        const struct increase_limit *limit = &limits.items[i];
        if (!limit->name)
            continue;
        struct spelling name = spelling_of(&scratch, limit->name);
        found = measure_answers_to(measure, &name) ? limit : found;
    }
    arena_release(&scratch);
    return found;
}

static long double margin_of_single_runs(struct notes *notes, const struct row *row,
                                         const struct row *reference, enum quality quality)
{
    enum steadiness steadiness = MIN(row->measure->steadiness, reference->measure->steadiness);
    if (steadiness == STEADY_NOT || quality == QUALITY_SCALED || quality == QUALITY_EXTRAPOLATED)
        return NAN;
    if (steadiness == STEADY_ALWAYS || row->value == reference->value)
        return 0;
    notes_add(notes, "with one run of each, counts of instructions, branches, faults "
                     "and calls are taken to be steady; -r N would test that");
    /* This errs on the wide side. */
    bool is_rough = steadiness == STEADY_ROUGHLY && !measure_is_metric(row->measure);
    return is_rough ? sqrtl(fabsl(reference->value)) : 0;
}

static long double share_of(long double difference, long double baseline)
{
    return difference == 0 ? 0 : difference / fabsl(baseline);
}

static struct row logarithms_of(struct arena *arena, const struct row *row)
{
    struct row logarithms = {.runs = ARENA_NEW(arena, long double, row->run_count),
                             .run_count = row->run_count};
    for (size_t i = 0; i < row->run_count; i++)
        logarithms.runs[i] = logl(row->runs[i]);
    runs_summarise(&logarithms);
    return logarithms;
}

/*
 * A count cannot fall by more than all of it. Runs so scattered that the interval says otherwise
 * are far from normal, so the lower end comes from their logarithms. It never claims a rise.
 */
static long double lowest_change(const struct row *row, const struct row *reference)
{
    if (row->min <= 0 || reference->min <= 0)
        return -1;
    struct arena scratch = {0};
    struct row ours = logarithms_of(&scratch, row);
    struct row theirs = logarithms_of(&scratch, reference);
    long double margin = welch_margin(runs_sample(&ours), runs_sample(&theirs), USUAL_TAILS);
    arena_release(&scratch);
    long double low = isnan(margin) ? -1 : expm1l(ours.value - theirs.value - margin);
    return fminl(low, fminl(row->comparison->change, 0));
}

long double compare_margin(struct notes *notes, const struct row *row, const struct row *reference)
{
    enum quality quality = quality_weaker(row->quality, reference->quality);
    if (quality == QUALITY_PARTIAL)
        return NAN;
    long double margin = welch_margin(runs_sample(row), runs_sample(reference), USUAL_TAILS);
    return isnan(margin) ? margin_of_single_runs(notes, row, reference, quality) : margin;
}

static void compare_rows(struct result *result, struct row *row, const struct row *reference)
{
    enum quality quality = quality_weaker(row->quality, reference->quality);
    long double difference = row->value - reference->value;
    long double margin = compare_margin(result->notes, row, reference);

    struct comparison *comparison = &result->comparisons[result->comparison_count++];
    row->comparison = comparison;
    *comparison = (struct comparison){
        .row = row,
        .reference = reference,
        .baseline = reference->value,
        .change = share_of(difference, reference->value),
        .low = share_of(difference - margin, reference->value),
        .high = share_of(difference + margin, reference->value),
        .quality = quality,
        .verdict = isnan(margin) ? VERDICT_UNKNOWN : VERDICT_SAME,
    };
    if (fabsl(difference) > margin)
        comparison->verdict = difference > 0 ? VERDICT_HIGHER : VERDICT_LOWER;
    if (comparison->low <= -1 && margin > 0 && row->min >= 0 && reference->value > 0)
        comparison->low = lowest_change(row, reference);
}

static bool is_of_time(const struct measures *measures, const struct measure *measure)
{
    for (size_t i = 0; measure->metric && i < measure->metric->inputs.count; i++)
        if (measure->inputs[i] != NO_MEASURE &&
            measure_is_time(measures->items[measure->inputs[i]]))
            return true;
    return measure_is_time(measure);
}

/* The runs of one series share the state that the machine was in, so its spread cannot show it. */
static void note_drift(const struct matchup *matchup, const struct row *row)
{
    const struct result *result = matchup->result;
    if (matchup_has_baseline(matchup) && row->measure->steadiness == STEADY_NOT &&
        result->simulator.tool == SIMULATOR_NONE && row->comparison->verdict != VERDICT_UNKNOWN &&
        (is_of_time(&result->measures, row->measure) || result->date != matchup->reference->date))
        notes_add(result->notes,
                  "%s may have drifted with the machine's load since the baseline, and its "
                  "interval does not cover that; interleave the two with -c OLD -c NEW, or count "
                  "instructions with --simulate",
                  row->measure->label);
}

bool comparison_is_clouded(const struct result *result, const struct comparison *comparison)
{
    return result->simulator.tool != SIMULATOR_NONE && comparison->verdict == VERDICT_UNKNOWN &&
           comparison->quality != QUALITY_PARTIAL;
}

static void note_unpaired(const struct matchup *matchup, const struct row *row)
{
    struct notes *notes = matchup->result->notes;
    const char *other = matchup_has_baseline(matchup) ? "the baseline" : "the first command";
    const struct measure *namesake = matchup->measures[row->measure->index].namesake;
    struct arena scratch = {0};
    if (namesake)
        notes_add(notes, "%s is not compared, since %s", row->measure->label,
                  likeness_of_namesakes(&scratch, row->measure, namesake));
    else if (point_has(&row->point, NESTED_AXES) && !point_has(&row->point, SUMMED_AXES))
        notes_add(notes, "%s is new, and is not compared: %s lacks it",
                  result_place(&scratch, matchup->result, row), other);
    else if (point_has(&row->point, PLACE_AXES))
        notes_add(notes,
                  "rows of CPUs, tasks or ranks that %s lacks are not compared; "
                  "--aggregate-results compares their sums",
                  other);
    else
        notes_add(notes, "%s is not compared, since %s has no total for it", row->measure->label,
                  other);
    arena_release(&scratch);
}

/* The totals of the reference, by their keys. */
struct row_index {
    struct numbering keys;
    size_t *rows;
};

static struct row_index index_totals(struct arena *arena, const struct rows *rows)
{
    struct row_index index = {{.arena = arena}, ARENA_NEW(arena, size_t, rows->count)};
    for (size_t i = 0; i < rows->count; i++) {
        struct row_key key = {(uint32_t)rows->items[i].measure->index, rows->items[i].point};
        if (row_is_whole(&rows->items[i]))
            index.rows[numbering_add(&index.keys, KEY_OF(key))] = i;
    }
    return index;
}

static const struct row *find_partner(const struct matchup *matchup, const struct row_index *index,
                                      const struct row *row)
{
    const struct measure *measure = matchup->measures[row->measure->index].same;
    if (!measure)
        return NULL;
    struct row_key key = {(uint32_t)measure->index, row->point};
    key.point.at[AXIS_CASE] = coordinate_of(matchup->cases[row_case(row)]);
    size_t number = numbering_find(&index->keys, KEY_OF(key));
    return number == NO_NUMBER ? NULL : &matchup->reference->rows.items[index->rows[number]];
}

static void compare_row(const struct matchup *matchup, struct row *row, const struct row *reference)
{
    struct result *result = matchup->result;
    if (!reference || isnan(reference->value)) {
        note_unpaired(matchup, row);
        return;
    }
    compare_rows(result, row, reference);
    note_drift(matchup, row);
    if (comparison_is_clouded(result, row->comparison))
        notes_add(result->notes,
                  "several threads ran, so the counts vary from run to run, and one run "
                  "of each gives no verdict; use -r N");
}

size_t *compare_result(struct arena *arena, const struct matchup *matchup, struct gate_rules rules)
{
    struct result *result = matchup->result;
    const struct rows *references = &matchup->reference->rows;
    size_t *finders = ARENA_NEW(arena, size_t, references->count);
    struct arena scratch = {0};
    struct row_index index = index_totals(&scratch, references);
    result_forget_verdicts(result);
    result->against_baseline = matchup_has_baseline(matchup);
    result->comparisons = ARENA_NEW(result->arena, struct comparison, result->rows.count);
    struct row *wall_time = NULL; /* It waits to be the last of its case. */
    for (size_t i = 0; i < result->rows.count; i++) {
        struct row *row = &result->rows.items[i];
        bool is_judged = row_is_whole(row) && matchup_judges(matchup, row_case(row)) &&
                         !matchup->flaws[row_case(row)];
        const struct row *reference = is_judged ? find_partner(matchup, &index, row) : NULL;
        if (reference)
            finders[reference - references->items]++;
        is_judged &= !isnan(row->value);
        if (is_judged && (!row->measure->hidden || limit_naming(rules.limits, row->measure)))
            compare_row(matchup, row, reference);
        else if (is_judged && reference && !isnan(reference->value) && rules.has_default_events &&
                 measure_is_wall_time(row->measure) && !point_has(&row->point, PLACE_AXES))
            wall_time = row;
        if (wall_time && (i + 1 == result->rows.count || row_case(row + 1) != row_case(row))) {
            compare_rows(result, wall_time, find_partner(matchup, &index, wall_time));
            wall_time = NULL;
        }
    }
    arena_release(&scratch);
    return finders;
}
