/* All that is set up and checked before the first run of a part. A plan and a count share it. */
#pragma once

#include "pfcount/measurement.h"
#include "pfcount/source/programs.h"
#include "pfcount/stage.h"

struct setting {
    struct notes notes;
    struct program_choice programs;
    struct measurement main;
    struct measurement live; /* Under --reconcile, what the simulation is held against. */
};

/* `setting` is zeroed. Close it either way. */
bool setting_open(struct setting *setting, struct arena *arena, const struct stage *stage,
                  const struct job *job, struct error *error);
void setting_close(struct setting *setting);
