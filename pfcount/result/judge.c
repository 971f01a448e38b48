#include "pfcount/result/judge.h"

#include "pfcount/result/compare.h"
#include "pfcount/result/gate_check.h"
#include "pfcount/result/likeness.h"
#include "pfcount/result/moves.h"
#include "pfcount/result/reconcile.h"
#include "pfcount/result/view.h"

bool judge_ahead(struct result *pending, const struct result *baseline, struct gate_rules rules,
                 struct error *error)
{
    struct matchup matchup;
    if (!baseline && rules.limits.count == 0)
        return true;
    if (!matchup_make(&matchup, pending->arena, pending, baseline, error))
        return false;
    if (rules.limits.count > 0)
        return gate_check(&matchup, rules, error);
    return result_has_source(pending, matchup.reference->source) ||
           reconcile_check(&matchup, error);
}

static void note_flaws(const struct matchup *matchup)
{
    for (size_t i = 0; i < result_cases(matchup->result); i++)
        if (matchup->flaws[i])
            notes_add(matchup->result->notes, "there is no verdict, since %s", matchup->flaws[i]);
}

static enum gate_outcome compare_and_gate(const struct matchup *matchup, struct gate_rules rules,
                                          struct error *error)
{
    struct result *result = matchup->result;
    bool gated = rules.limits.count > 0;
    const size_t *finders = NULL;
    if (result_has_source(result, matchup->reference->source)) {
        finders = compare_result(result->arena, matchup, rules);
        moves_find(matchup);
    } else if (!gated && !reconcile_result(matchup, error)) {
        return GATE_REFUSED;
    }
    if (!gated)
        return GATE_OPEN;
    if (!gate_check(matchup, rules, error) || !gate_check_calls(matchup, error))
        return GATE_REFUSED;
    enum gate_outcome outcome = gate_apply(matchup, rules.limits, finders, error);
    if (outcome == GATE_EXCEEDED)
        likeness_note_conditions(matchup);
    return outcome;
}

struct judgement judge(struct result *result, struct result *baseline, struct gate_rules rules,
                       struct error *error)
{
    bool saved_verdicts_stand = result->comparison_count > 0 || result->gap_count > 0;
    if (!baseline && rules.limits.count == 0 && (result->case_count < 2 || saved_verdicts_stand))
        return (struct judgement){GATE_OPEN, true};
    if (baseline)
        result_forget_verdicts(result);
    /* Another run has other pids. */
    if (baseline && result->scope.target == TARGET_COMMAND && !baseline->scope.is_unrecorded) {
        view_by_program(result);
        view_by_program(baseline);
    }
    struct matchup matchup;
    if (!matchup_make(&matchup, result->arena, result, baseline, error))
        return (struct judgement){GATE_REFUSED, false};
    if (baseline)
        likeness_note(&matchup);
    note_flaws(&matchup);
    return (struct judgement){compare_and_gate(&matchup, rules, error), !matchup.flaw};
}
