#include "pfcount/stage.h"

#include "pfcount/saved/load.h"

bool stage_open(struct stage *stage, struct arena *arena, const struct job *job,
                struct error *error)
{
    struct result *baseline = NULL;
    stage->launcher = launcher_new(arena, job, error);
    stage->atlas = atlas_new(arena);
    if (job->control)
        stage->control = ARENA_NEW(arena, struct channel, 1);
    if ((job->control && !channel_open(stage->control, job->control, error)) || !stage->launcher ||
        !load_baseline(arena, stage->atlas, job, &baseline, error))
        return false;
    stage->referee =
        referee_make(baseline, job->cases.count > 0 && job->cases.items->name, job->suite);
    return true;
}

void stage_close(struct stage *stage)
{
    if (stage->control)
        channel_close(stage->control);
    if (stage->launcher)
        launcher_close(stage->launcher);
}
