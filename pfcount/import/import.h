/* Makes the index of Linux's tables of events and metrics. */
#pragma once

#include "base/notes.h"
#include "pfcount/import/draft.h"

struct import {
    struct draft index;
    size_t cpus, events, metrics;
    size_t system_entries; /* For PMUs that belong to a board. */
    struct notes notes;
};

/* `path` is a source tree, or any folder from there down to pmu-events/arch. */
bool import_tables(struct arena *arena, const char *path, struct import *import,
                   struct error *error);
