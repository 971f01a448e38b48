#include "pfcount/result/referee.h"

#include "pfcount/result/by_name.h"
#include "pfcount/result/gate_check.h"
#include "pfcount/result/likeness.h"
#include "pfcount/result/standing.h"
#include "pfcount/result/view.h"

struct referee referee_make(struct result *baseline, bool has_names, const char *suite)
{
    if (!baseline || !has_names || (!suite && !result_has_names(baseline)))
        return (struct referee){baseline, NULL};
    if (baseline->scope.target == TARGET_COMMAND && !baseline->scope.is_unrecorded)
        view_by_program(baseline);
    return (struct referee){baseline, case_map_new(baseline->arena, baseline)};
}

bool referee_check(const struct referee *referee, struct result *pending, const struct job *job,
                   struct error *error)
{
    bool is_gated = job->limits.count > 0;
    if (!referee->cases && !job->suite && !job->is_part)
        return judge_ahead(pending, referee->baseline, gate_rules_of(job), error);
    if (is_gated && !gate_check_limits(job->limits, &pending->measures, error))
        return false;
    if (!referee->baseline)
        return true;
    /* Each case is counted with the tool of its own baseline. */
    struct result origin = *referee->baseline;
    origin.simulator.tool = origin.simulator.tool ? pending->simulator.tool : SIMULATOR_NONE;
    if (is_gated)
        return likeness_check_origin(&origin, pending, error);
    return !referee->cases || likeness_check_source(&origin, pending, error);
}

static bool has_parameters(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++)
        if (result->cases[i].command.parameters.count > 0)
            return true;
    return false;
}

static struct judgement judge_together(struct result *baseline, struct result *result,
                                       const struct job *job, struct error *error)
{
    if (baseline || (!result->suite && (job->limits.count > 0 || !has_parameters(result))))
        return judge(result, baseline, gate_rules_of(job), error);
    /* A suite's cases have nothing to do with each other, and a sweep's are ranked instead. */
    if (job->suite || job->limits.count == 0)
        return (struct judgement){GATE_OPEN, true};
    error_set(error, "--max-increase has nothing to compare a suite with");
    error_remedy(error, "give --baseline RESULT");
    return (struct judgement){GATE_REFUSED, false};
}

struct judgement referee_judge(const struct referee *referee, struct result *result,
                               const struct job *job, struct error *error)
{
    struct case_verdict *preliminaries =
        ARENA_NEW(result->arena, struct case_verdict, result_cases(result));
    struct judgement judgement = {GATE_REFUSED, false};
    if (referee->cases && likeness_check_source(referee->baseline, result, error)) {
        if (result->scope.target == TARGET_COMMAND)
            view_by_program(result);
        judgement = (struct judgement){GATE_OPEN,
                                       by_name_judge(result, referee->cases, job, preliminaries)};
    } else {
        if (!referee->cases)
            judgement = judge_together(referee->baseline, result, job, error);
        struct case_verdict all = {.standing = STANDING_COUNTED};
        if (judgement.outcome == GATE_REFUSED)
            all = (struct case_verdict){.standing = STANDING_ERROR,
                                        .reason = error_text(result->arena, error)};
        for (size_t i = 0; i < result_cases(result); i++)
            preliminaries[i] = all;
    }
    standings_find(result, preliminaries);
    return judgement;
}
