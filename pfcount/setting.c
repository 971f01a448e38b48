#include "pfcount/setting.h"

#include "pfcount/result/judge.h"
#include "pfcount/saved/load.h"

bool setting_open(struct setting *setting, struct arena *arena, const struct job *job,
                  struct source_listener listener, struct error *error)
{
    setting->notes.arena = arena;
    setting->launcher = launcher_new(arena, job, &setting->notes, error);
    struct source context = {.arena = arena,
                             .job = job,
                             .atlas = atlas_new(arena),
                             .launcher = setting->launcher,
                             .programs = &setting->programs,
                             .notes = &setting->notes};
    if (job->control)
        context.control = setting->control = ARENA_NEW(arena, struct channel, 1);
    if ((job->control && !channel_open(setting->control, job->control, error)) ||
        !setting->launcher || !programs_open(&setting->programs, arena, &job->scope, error) ||
        !load_baseline(arena, context.atlas, job, &setting->baseline, error) ||
        (job->reconciles && !measurement_open(&setting->live, SOURCE_LIVE, context, error)))
        return false;
    context.listener = listener;
    if (setting->baseline) {
        context.precedent = setting->baseline->simulator;
        context.precedent_has_functions =
            rows_have(&setting->baseline->rows, AXIS_BIT(AXIS_FUNCTION));
    }
    return measurement_open(&setting->main, job->source, context, error) &&
           judge_ahead(setting->main.result, setting->baseline, gate_rules_of(job), error);
}

void setting_close(struct setting *setting)
{
    measurement_close(&setting->main);
    measurement_close(&setting->live);
    programs_close(&setting->programs);
    if (setting->control)
        channel_close(setting->control);
    if (setting->launcher)
        launcher_close(setting->launcher);
}
