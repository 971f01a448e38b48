#include "pfcount/result/standing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    MOST_CASES_NAMED = 5,
    MOST_EXCESSES_NAMED = 3,
};

static const char *trouble_of(struct arena *arena, const struct result *result, size_t case_index)
{
    if (case_index >= result->case_count)
        return NULL;
    const struct case_result *each = &result->cases[case_index];
    if (each->error || each->exit_status == 0 || each->failed_runs > 0)
        return each->error;
    return arena_printf(arena, "it ended with status %d", each->exit_status);
}

bool standing_has_trouble(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (trouble_of(result->arena, result, i))
            return true;
    return false;
}

static void worsen(struct case_verdict *verdict, enum standing standing, const char *reason)
{
    if (standing < verdict->standing) {
        verdict->standing = standing;
        verdict->reason = reason;
    }
}

/* What a case's comparisons have shown so far. */
struct case_findings {
    bool is_gated;
    struct strings excesses;
};

/* Under a gate, only what it judged. */
static void take_rise(struct case_verdict *verdict, const struct comparison *comparison,
                      struct case_findings *findings)
{
    const struct measure *measure = comparison->row->measure;
    bool is_gated = comparison->gate != GATE_NONE;
    if (is_gated && !findings->is_gated)
        verdict->rise = NAN;
    findings->is_gated |= is_gated;
    bool is_cost = !measure_is_metric(measure) && !measure->hidden;
    if (is_gated || (is_cost && verdict->standing > STANDING_PASSED))
        verdict->rise = fmaxl(verdict->rise, comparison->change);
}

static void take_comparison(const struct result *result, struct case_verdict *verdict,
                            const struct comparison *comparison, struct strings *excesses)
{
    struct arena *arena = result->arena;
    if (comparison->gate == GATE_PASSED)
        worsen(verdict, STANDING_PASSED, NULL);
    if (comparison->gate == GATE_UNDECIDED)
        worsen(verdict, STANDING_UNDECIDED, "more runs are needed");
    if (comparison->gate != GATE_FAILED || excesses->count == MOST_EXCESSES_NAMED)
        return;
    strings_add(arena, excesses,
                gate_excess(arena, gate_subject(result, comparison->row), comparison));
    verdict->standing = STANDING_FAILED;
    verdict->reason = strings_join(arena, *excesses, "; ");
}

/* The moves of a case and an event come largest first. */
static void name_functions(struct result *result)
{
    size_t named = NO_NUMBER;
    for (size_t i = 0; i < result->move_count; i++) {
        const struct move *move = &result->moves[i];
        struct case_verdict *verdict = &result->verdicts[move->case_index];
        if (verdict->standing != STANDING_FAILED || move->case_index == named ||
            move_change(move) <= 0)
            continue;
        named = move->case_index;
        bool has_name = !text_equal(move->function, UNNAMED_CODE) || !move->object;
        verdict->reason = arena_printf(result->arena, "%s; most in %s", verdict->reason,
                                       has_name ? move->function : move->object);
    }
}

static void take_runs(struct result *result, struct case_verdict *verdict)
{
    const char *trouble = trouble_of(result->arena, result, verdict->case_index);
    const struct case_result *each =
        result->case_count > 0 ? &result->cases[verdict->case_index] : NULL;
    if (trouble || (each && each->run_count == 0)) {
        verdict->standing = trouble ? STANDING_ERROR : STANDING_SKIPPED;
        verdict->reason = trouble ? trouble : "it was not run";
    } else if (each && each->failed_runs > 0 && !verdict->reason) {
        verdict->reason = arena_printf(result->arena, "%zu of its %zu runs failed",
                                       each->failed_runs, each->run_count);
    }
}

void standings_find(struct result *result, const struct case_verdict *preliminaries)
{
    struct arena *arena = result->arena;
    result->verdicts = NULL;
    result->verdict_count = 0;
    do {
        size_t i = result->verdict_count;
        *ARENA_PUSH(arena, result->verdicts, result->verdict_count) =
            (struct case_verdict){NAN, result_case_name(arena, result, i), preliminaries[i].reason,
                                  i, preliminaries[i].standing};
    } while (result->verdict_count < result->case_count);
    struct case_findings *findings = ARENA_NEW(arena, struct case_findings, result_cases(result));
    for (size_t i = 0; i < result->comparison_count; i++) {
        size_t index = row_case(result->comparisons[i].row);
        take_rise(&result->verdicts[index], &result->comparisons[i], &findings[index]);
        take_comparison(result, &result->verdicts[index], &result->comparisons[i],
                        &findings[index].excesses);
    }
    for (size_t i = 0; i < result->rows.count; i++) {
        const struct row *row = &result->rows.items[i];
        if (row_lacks_value(row) && result->verdicts[row_case(row)].standing > STANDING_ERROR)
            worsen(&result->verdicts[row_case(row)], STANDING_ERROR, row_lack_words(arena, row));
    }
    name_functions(result);
    for (size_t i = 0; i < result->verdict_count; i++)
        take_runs(result, &result->verdicts[i]);
}

static int by_badness(const void *left, const void *right)
{
    const struct case_verdict *a = left;
    const struct case_verdict *b = right;
    int order = ORDER_OF(a->standing, b->standing);
    order = order ? order : ORDER_OF(isnan(a->rise) != 0, isnan(b->rise) != 0);
    order = order ? order : ORDER_OF(b->rise, a->rise);
    order = order ? order : ORDER_OF(a->case_index, b->case_index);
    return order ? order : strverscmp(a->name, b->name);
}

void standings_sort(struct result *result)
{
    qsort(result->verdicts, result->verdict_count, sizeof *result->verdicts, by_badness);
}

enum gate_outcome standings_sum_up(const struct result *result, struct error *error)
{
    struct arena *arena = result->arena;
    struct strings lines = {0};
    size_t count = 0;
    for (; count < result->verdict_count && result->verdicts[count].standing <= STANDING_LOST;
         count++)
        if (count < MOST_CASES_NAMED)
            strings_printf(arena, &lines, "%.60s: %.130s", result->verdicts[count].name,
                           result->verdicts[count].reason);
    if (count == 0)
        return GATE_OPEN;
    if (count > MOST_CASES_NAMED)
        strings_printf(arena, &lines, "and %zu more", count - MOST_CASES_NAMED);
    if (count == 1)
        error_set(error, "%s: %s", result->verdicts->name, result->verdicts->reason);
    else
        error_set(error, "%zu cases did not pass:\n%s", count, strings_join(arena, lines, "\n"));
    enum standing least_bad = result->verdicts[count - 1].standing;
    if (least_bad == STANDING_LOST)
        error_remedy(
            error,
            "if a case was removed or renamed, give --skip-missing, and save a new baseline");
    return least_bad == STANDING_FAILED ? GATE_EXCEEDED : GATE_REFUSED;
}
