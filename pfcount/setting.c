#include "pfcount/setting.h"

/* A count is made as its baseline was. */
static void find_precedent(struct source *source, const struct referee *referee)
{
    const struct result *baseline = referee->baseline;
    size_t partner =
        referee->cases ? case_map_find(referee->cases, source->job->cases.items->name) : NO_NUMBER;
    struct rows rows =
        partner == NO_NUMBER ? (struct rows){0} : case_map_rows(referee->cases, partner);
    source->precedent = baseline->simulator;
    if (partner != NO_NUMBER && baseline->cases[partner].tool != SIMULATOR_NONE)
        source->precedent.tool = baseline->cases[partner].tool;
    source->precedent_has_functions =
        rows_have(referee->cases ? &rows : &baseline->rows, AXIS_BIT(AXIS_FUNCTION));
}

bool setting_open(struct setting *setting, struct arena *arena, const struct stage *stage,
                  const struct job *job, struct error *error)
{
    setting->notes.arena = arena;
    launcher_turn_to(stage->launcher, job, &setting->notes);
    struct source context = {.arena = arena,
                             .job = job,
                             .atlas = stage->atlas,
                             .launcher = stage->launcher,
                             .control = stage->control,
                             .programs = &setting->programs,
                             .notes = &setting->notes};
    if (!programs_open(&setting->programs, arena, &job->scope, error) ||
        (job->reconciles && !measurement_open(&setting->live, SOURCE_LIVE, context, error)))
        return false;
    const struct result *baseline = stage->referee.baseline;
    if (baseline)
        find_precedent(&context, &stage->referee);
    if (!measurement_open(&setting->main, job->source, context, error))
        return false;
    setting->main.result->hides_functions =
        !job->by_function &&
        (job->suite || (baseline && stage->referee.cases && baseline->hides_functions));
    return referee_check(&stage->referee, setting->main.result, job, error);
}

void setting_close(struct setting *setting)
{
    measurement_close(&setting->main);
    measurement_close(&setting->live);
    programs_close(&setting->programs);
}
