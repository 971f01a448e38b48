#include "pfcount/result/compare.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "pfcount/result/pairing.h"
#include "pfcount/result/runs.h"
#include "pfcount/result/welch.h"

struct comparer {
    const struct request *request;
    struct result *result;
    const struct result *baseline;
    struct pairing pairing;
    const struct row **references; /* By their numbers in the pairing. */
    size_t reference_count;
};

size_t compare_partner(const struct result *baseline, size_t command)
{
    return baseline && command < baseline->command_count ? command : 0;
}

const struct increase_limit *compare_limit_named(const struct request *request, const char *event)
{
    for (size_t i = request->limit_count; i-- > 0;)
        if (request->limits[i].event && metric_input_matches(request->limits[i].event, event))
            return &request->limits[i];
    return NULL;
}

/* Such events follow from what the program does, and hardly from what else the machine does. */
static bool has_steady_name(const char *event)
{
    static const char *const steady[] = {"inst", "branch", "fault", "calls"};
    static const char *const noisy[] = {"mis", "cycle", "cyc_", "stall", "spec", "cache"};
    if (text_begins(event, "mem:") || text_begins(event, "syscalls:"))
        return true;
    for (size_t i = 0; i < COUNT_OF(noisy); i++)
        if (strcasestr(event, noisy[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(steady); i++)
        if (strcasestr(event, steady[i]))
            return true;
    return false;
}

static bool is_steady_event(const struct result *result, const char *event)
{
    if (result_has_source(result, "live"))
        return has_steady_name(event);
    static const char *const measured_for_real[] = {"_time", "-clock", "max-rss"};
    for (size_t i = 0; i < COUNT_OF(measured_for_real); i++)
        if (result_has_source(result, "simulate") && strcasestr(event, measured_for_real[i]))
            return false;
    return true;
}

static bool is_steady_metric(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->metrics.count; i++) {
        const struct metric *metric = &result->metrics.items[i];
        if (strcmp(metric->name, name) != 0)
            continue;
        for (size_t input = 0; input < metric->input_count; input++)
            if (!is_steady_event(result, metric->inputs[input]))
                return false;
        return true;
    }
    return false;
}

/* Whether a single run can stand for all runs. */
static bool is_steady(const struct result *result, const struct row *row, enum quality quality)
{
    if (quality == QUALITY_SCALED || quality == QUALITY_EXTRAPOLATED)
        return false;
    return (row->is_metric ? is_steady_metric : is_steady_event)(result, row->event);
}

static long double margin_of(const struct result *result, const struct row *row,
                             const struct row *reference, enum quality quality)
{
    long double margin =
        welch_margin((struct sample){row->stddev, runs_with_value(row)},
                     (struct sample){reference->stddev, runs_with_value(reference)});
    if (!isnan(margin))
        return margin;
    if (!is_steady(result, row, quality))
        return NAN;
    if (!result_has_source(result, "live") || row->value == reference->value)
        return 0;
    notes_add(result->notes, "with one run of each, counts of instructions, branches, faults "
                             "and calls are taken to be steady; -r N would test that");
    /* Address randomisation moves a few page faults, and this errs on the wide side. */
    bool is_faults = !row->is_metric && strcasestr(row->event, "faults");
    return is_faults ? sqrtl(fabsl(reference->value)) : 0;
}

static long double share_of(long double difference, long double baseline)
{
    return difference == 0 ? 0 : difference / fabsl(baseline);
}

static void compare_rows(struct result *result, struct row *row, const struct row *reference)
{
    enum quality quality = quality_weaker(row->quality, reference->quality);
    long double difference = row->value - reference->value;
    long double margin = margin_of(result, row, reference, quality);
    row->comparison = &result->comparisons[result->comparison_count++];
    *row->comparison = (struct comparison){
        .row = row,
        .baseline = reference->value,
        .change = share_of(difference, reference->value),
        .low = share_of(difference - margin, reference->value),
        .high = share_of(difference + margin, reference->value),
        .quality = quality,
    };
    if (fabsl(difference) > margin)
        row->comparison->verdict = difference > 0 ? VERDICT_HIGHER : VERDICT_LOWER;
}

static void index_references(struct comparer *comparer, struct arena *arena)
{
    const struct rows *rows = &(comparer->baseline ? comparer->baseline : comparer->result)->rows;
    comparer->pairing = pairing_new(arena);
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = &rows->items[i];
        if (row_is_interval(row) || (!comparer->baseline && row->command > 0))
            continue;
        pairing_number(&comparer->pairing, row, row->command, row->place);
        *ARENA_PUSH(arena, comparer->references, comparer->reference_count) = row;
    }
}

static void note_unpaired(const struct comparer *comparer, const struct row *row)
{
    const char *other = comparer->baseline ? "the baseline" : "the first command";
    if (row->place)
        notes_add(comparer->result->notes,
                  "rows of CPUs, tasks or ranks that %s lacks are not compared; "
                  "--aggregate-results compares their sums",
                  other);
    else
        notes_add(comparer->result->notes, "%s is not compared, since %s has no total for it",
                  row->event, other);
}

static void compare_row(struct comparer *comparer, struct row *row)
{
    size_t partner = compare_partner(comparer->baseline, row->command);
    size_t number = pairing_number(&comparer->pairing, row, partner, row->place);
    if (isnan(row->value) || (row->hidden && !compare_limit_named(comparer->request, row->event)))
        return;
    if (number < comparer->reference_count && !isnan(comparer->references[number]->value))
        compare_rows(comparer->result, row, comparer->references[number]);
    else
        note_unpaired(comparer, row);
}

void compare_result(const struct request *request, struct result *result,
                    const struct result *baseline)
{
    struct arena scratch = {0};
    struct comparer comparer = {.request = request, .result = result, .baseline = baseline};
    index_references(&comparer, &scratch);
    result_forget_verdicts(result);
    result->against_baseline = baseline != NULL;
    result->comparisons = ARENA_NEW(result->arena, struct comparison, result->rows.count);
    for (size_t i = 0; i < result->rows.count; i++) {
        struct row *row = &result->rows.items[i];
        if (i == 0 || row->command != row[-1].command)
            pairing_next_pass(&comparer.pairing);
        if (!row_is_interval(row) && (baseline || row->command > 0))
            compare_row(&comparer, row);
    }
    arena_release(&scratch);
}
