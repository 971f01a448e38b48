#include "pfcount/result/by_name.h"

#include <math.h>

#include "pfcount/job/choice.h"
#include "pfcount/result/case_notes.h"
#include "pfcount/result/join.h"

struct name_judge {
    struct result *result;
    const struct case_map *ours, *theirs;
    struct case_notes notes;
    bool is_whole;
};

/* The rows of a case alone are in the order that they have in the whole. */
static void take_findings(struct name_judge *judge, size_t index, const struct result *alone,
                          size_t partner, const struct result *reference)
{
    struct result *result = judge->result;
    struct row *rows = case_map_rows(judge->ours, index).items;
    const struct row *references = case_map_rows(judge->theirs, partner).items;
    for (size_t i = 0; i < alone->comparison_count; i++) {
        struct comparison *comparison = &result->comparisons[result->comparison_count++];
        struct row *row = rows + (alone->comparisons[i].row - alone->rows.items);
        *comparison = alone->comparisons[i];
        comparison->row = row;
        comparison->reference = references + (comparison->reference - reference->rows.items);
        row->comparison = comparison;
    }
    for (size_t i = 0; i < alone->move_count; i++) {
        struct move *move = ARENA_PUSH(result->arena, result->moves, result->move_count);
        *move = alone->moves[i];
        move->case_index = index;
        move->event = arena_strdup(result->arena, move->event);
        move->function = arena_strdup(result->arena, move->function);
    }
}

static struct case_verdict judge_pair(struct name_judge *self, size_t index, size_t partner,
                                      struct gate_rules rules)
{
    struct arena scratch = {0};
    struct error error;
    struct result *alone = case_alone(&scratch, self->ours, index);
    struct result *reference = case_alone(&scratch, self->theirs, partner);
    struct judgement judgement = judge(alone, reference, rules, &error);
    take_findings(self, index, alone, partner, reference);
    case_notes_add(&self->notes, result_case_name(&scratch, alone, 0), alone->notes);
    self->is_whole &= judgement.is_whole;
    arena_release(&scratch);
    if (judgement.outcome != GATE_REFUSED)
        return (struct case_verdict){.standing = STANDING_COUNTED};
    return (struct case_verdict){.standing = STANDING_ERROR,
                                 .reason = error_text(self->result->arena, &error)};
}

static struct case_verdict judge_case(struct name_judge *self, size_t index,
                                      struct gate_rules rules)
{
    struct result *result = self->result;
    size_t partner = case_map_find(self->theirs, result_case_name(result->arena, result, index));
    bool has_counts = result->cases[index].run_count > 0 && !result->cases[index].error;
    if (partner != NO_NUMBER && has_counts)
        return judge_pair(self, index, partner, rules);
    bool is_whole = has_counts && case_map_is_whole(self->ours, index);
    self->is_whole &= is_whole;
    if (is_whole || rules.limits.count == 0)
        return (struct case_verdict){.standing = STANDING_NEW};
    return (struct case_verdict){.standing = STANDING_ERROR,
                                 .reason = "it is new, but its runs failed or were cut short"};
}

bool by_name_judge(struct result *result, const struct case_map *baseline, const struct job *job,
                   struct case_verdict *preliminaries)
{
    struct arena scratch = {0};
    result_forget_verdicts(result);
    result->against_baseline = true;
    result->comparisons = ARENA_NEW(result->arena, struct comparison, result->rows.count);
    struct name_judge judge = {
        result, case_map_new(&scratch, result), baseline, {.texts.arena = &scratch}, true};
    for (size_t i = 0, index = 0; i < job_part_count(job); i++) {
        const struct job *part = job_part(job, i);
        size_t end = job->part_count > 0 ? index + part->cases.count : result->case_count;
        for (; index < end; index++)
            preliminaries[index] = judge_case(&judge, index, gate_rules_of(part));
    }
    case_notes_finish(&judge.notes, result->notes);
    arena_release(&scratch);
    return judge.is_whole;
}

void by_name_add_lost(struct result *result, const struct result *baseline, const struct job *job)
{
    struct arena scratch = {0};
    struct error unused;
    struct case_choice choice;
    const struct case_map *ours = case_map_new(&scratch, result);
    choice_open(&choice, job->only, &unused);
    for (size_t i = 0; i < baseline->case_count; i++) {
        const char *name = result_case_name(result->arena, baseline, i);
        if (case_map_find(ours, name) == NO_NUMBER && choice_takes(&choice, name))
            *ARENA_PUSH(result->arena, result->verdicts, result->verdict_count) =
                (struct case_verdict){
                    NAN, name, "the baseline has it, and this run does not", NO_NUMBER,
                    job->selection.skip_missing ? STANDING_SKIPPED : STANDING_LOST};
    }
    choice_close(&choice);
    arena_release(&scratch);
}
