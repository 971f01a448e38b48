/* What all parts of a job share: the launcher, the control channel, the labels and the baseline. */
#pragma once

#include "pfcount/result/referee.h"
#include "pfcount/source/control/channel.h"
#include "pfcount/source/launch/launcher.h"

struct stage {
    struct atlas *atlas;
    struct launcher *launcher;
    struct channel *control; /* Or NULL. */
    struct referee referee;
};

/* `stage` is zeroed. Close it either way. */
bool stage_open(struct stage *stage, struct arena *arena, const struct job *job,
                struct error *error);
void stage_close(struct stage *stage);
