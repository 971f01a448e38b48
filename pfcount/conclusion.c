#include "pfcount/conclusion.h"

#include "pfcount/result/judge.h"
#include "pfcount/say.h"

static bool check_values(const struct rows *rows, struct error *error)
{
    for (const struct row *row = rows->items; row < rows->items + rows->count; row++)
        if (!quality_has_value(row->quality) && !row->measure->may_be_missing)
            return error_set(error, "%s has no value: %s", row->measure->label,
                             row->reason ? row->reason : quality_names[row->quality]);
    return true;
}

void conclude(struct conclusion *conclusion, const struct job *job, struct result *result,
              struct result *baseline, int status)
{
    struct judgement judgement = judge(result, baseline, gate_rules_of(job), &conclusion->error);
    int own = judgement.outcome == GATE_EXCEEDED ? STATUS_PAST_LIMIT : 0;
    if (judgement.outcome == GATE_REFUSED || !check_values(&result->rows, &conclusion->error))
        own = STATUS_FAILED;
    conclusion->status = status != 0 ? status : own;
    conclusion->has_error = status == 0 && own != 0;
    conclusion->is_sound = conclusion->status == 0 && judgement.is_whole;
}
