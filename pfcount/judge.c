#include "pfcount/judge.h"

#include <string.h>

#include "base/text.h"
#include "pfcount/result/compare.h"
#include "pfcount/result/gate.h"
#include "pfcount/result/reconcile.h"
#include "pfcount/result/view.h"
#include "pfcount/saved/load.h"
#include "pfcount/say.h"

enum {
    STATUS_PAST_LIMIT = 124
};

/* Gives the baseline the metrics of -m, by their present formulas, if it has their inputs. */
static void add_metrics(struct arena *arena, const struct request *request, struct result *baseline)
{
    struct error ignored;
    struct metrics metrics = {0};
    if (metrics_requested(arena, request, &metrics, &ignored))
        view_add_metrics(baseline, &metrics, &ignored);
}

bool baseline_load(struct arena *arena, const struct request *request, struct result **baseline,
                   struct error *error)
{
    *baseline = request->baseline ? load_result(arena, request->baseline, error) : NULL;
    if (!*baseline)
        return !request->baseline;
    add_metrics(arena, request, *baseline);
    if (request->aggregate)
        view_aggregate(*baseline);
    return true;
}

static bool check_commands(const struct result *baseline, const struct result *result,
                           struct error *error)
{
    if (!baseline || baseline->command_count <= 1 ||
        baseline->command_count == result->command_count)
        return true;
    error_set(error, "the baseline has %zu commands, and this result has %zu",
              baseline->command_count, result->command_count);
    return error_remedy(error,
                        "use a baseline of one command, or of the same ones in the same order");
}

bool baseline_check(const struct request *request, const struct result *baseline,
                    const struct result *pending, const struct quantities *quantities,
                    struct error *error)
{
    if (!check_commands(baseline, pending, error))
        return false;
    if (request->limit_count == 0)
        return true;
    struct arena scratch = {0};
    struct rows measured = {0};
    for (size_t i = 0; i < quantities->count; i++)
        rows_add(&scratch, &measured, quantities->items[i].name)->hidden =
            quantities->items[i].hidden;
    for (size_t i = 0; i < pending->metrics.count; i++)
        rows_add(&scratch, &measured, pending->metrics.items[i].name)->is_metric = true;
    bool usable = gate_check(request, baseline, pending, &measured, error);
    arena_release(&scratch);
    return usable;
}

static void note_difference(struct notes *notes, const char *what, const char *theirs,
                            const char *ours)
{
    if (theirs && ours && strcmp(theirs, ours) != 0)
        notes_add(notes, "the baseline's %s is '%s', not '%s'", what, theirs, ours);
}

static void note_formulas(const struct metrics *theirs, struct result *result)
{
    for (size_t i = 0; i < result->metrics.count; i++) {
        const struct metric *ours = &result->metrics.items[i];
        for (size_t j = 0; j < theirs->count; j++)
            if (text_same(theirs->items[j].name, ours->name))
                note_difference(result->notes, ours->name, theirs->items[j].formula, ours->formula);
    }
}

static int first_failure(const struct result *result)
{
    for (size_t i = 0; i < result->command_count; i++)
        if (result->commands[i].outcome.exit_status != 0)
            return result->commands[i].outcome.exit_status;
    return 0;
}

static void note_differences(const struct result *baseline, struct result *result)
{
    note_difference(result->notes, "scope", baseline->scope, result->scope);
    note_formulas(&baseline->metrics, result);
    if (!result_has_source(result, baseline->source))
        return;
    note_difference(result->notes, "model", baseline->model, result->model);
    if (result->command_count > 0)
        note_difference(result->notes, "CPU", baseline->host.cpu, result->host.cpu);
    if (first_failure(baseline) != first_failure(result))
        notes_add(result->notes,
                  "the baseline's command ended with status %d, and this one with %d",
                  first_failure(baseline), first_failure(result));
}

static int apply_gate(const struct request *request, struct result *result,
                      const struct result *baseline, struct error *error)
{
    if (!gate_check(request, baseline, result, &result->rows, error))
        return STATUS_FAILED;
    enum gate_outcome outcome = gate_apply(request, result, error);
    if (outcome != GATE_OPEN)
        return outcome == GATE_EXCEEDED ? STATUS_PAST_LIMIT : STATUS_FAILED;
    /* A run that failed early counts little. When it is made, its own status says so. */
    int status = first_failure(result);
    if (request->mode != MODE_REPORT || status == 0 ||
        (baseline && status == first_failure(baseline)))
        return 0;
    error_set(error, "--max-increase cannot judge a command that ended with status %d", status);
    return STATUS_FAILED;
}

int result_judge(const struct request *request, struct result *result,
                 const struct result *baseline, struct error *error)
{
    if (!check_commands(baseline, result, error))
        return STATUS_FAILED;
    bool gated = request->limit_count > 0;
    bool saved_verdicts_stand = !gated && (result->comparison_count > 0 || result->gap_count > 0);
    if (baseline) {
        result_forget_verdicts(result);
        note_differences(baseline, result);
    }
    if (baseline && !result_has_source(result, baseline->source)) {
        if (!gated && !reconcile_result(result, baseline, error))
            return STATUS_FAILED;
    } else if (baseline || (result->command_count > 1 && !saved_verdicts_stand)) {
        compare_result(request, result, baseline);
    }
    return gated ? apply_gate(request, result, baseline, error) : 0;
}
