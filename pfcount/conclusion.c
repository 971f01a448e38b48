#include "pfcount/conclusion.h"

#include "pfcount/result/by_name.h"
#include "pfcount/result/ranking.h"
#include "pfcount/result/standing.h"
#include "pfcount/say.h"

static bool check_values(const struct result *result, struct error *error)
{
    for (size_t i = 0; i < result->rows.count; i++)
        if (row_lacks_value(&result->rows.items[i]))
            return error_set(error, "%s", row_lack_words(result->arena, &result->rows.items[i]));
    return true;
}

static struct judgement find_verdicts(const struct job *job, struct result *result,
                                      const struct referee *referee, struct error *error)
{
    bool is_judged = referee->baseline || job->limits.count > 0;
    if (result->verdict_count > 0 && !is_judged)
        return (struct judgement){GATE_OPEN, true};
    struct judgement judgement = referee_judge(referee, result, job, error);
    if (referee->cases && judgement.outcome == GATE_OPEN)
        by_name_add_lost(result, referee->baseline, job);
    standings_sort(result);
    if (job->part_count > 0 || (referee->cases && judgement.outcome == GATE_OPEN)) {
        bool is_refused = judgement.outcome == GATE_REFUSED && !standing_has_trouble(result);
        judgement.outcome = is_refused ? GATE_REFUSED : standings_sum_up(result, error);
    }
    return judgement;
}

void conclude(struct conclusion *conclusion, const struct job *job, struct result *result,
              const struct referee *referee, int status)
{
    struct judgement judgement = find_verdicts(job, result, referee, &conclusion->error);
    ranking_find(result);
    int own = judgement.outcome == GATE_EXCEEDED ? STATUS_PAST_LIMIT : 0;
    if (judgement.outcome == GATE_REFUSED ||
        (job->part_count == 0 && !check_values(result, &conclusion->error)))
        own = STATUS_FAILED;
    conclusion->status = status != 0 ? status : own;
    conclusion->has_error = own != 0 && (status == 0 || job->part_count > 0);
    conclusion->is_sound = conclusion->status == 0 && judgement.is_whole && !job->only;
}
