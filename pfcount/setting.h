/* All that is set up and checked before the first run. A plan and a count share it. */
#pragma once

#include "pfcount/measurement.h"

struct setting {
    struct notes notes;
    struct launcher *launcher;
    struct channel *control;
    struct program_choice programs;
    struct measurement main;
    struct measurement live; /* Under --reconcile, what the simulation is held against. */
    struct result *baseline;
};

/* `setting` is zeroed. Close it either way. */
bool setting_open(struct setting *setting, struct arena *arena, const struct job *job,
                  struct source_listener listener, struct error *error);
void setting_close(struct setting *setting);
