/* A history for people: the course of each count, and its steps. */
#pragma once

#include "pfcount/report/grid.h"

struct grids history_grids(struct arena *arena, const struct report *report,
                           const struct history *history);

/* Its tags, or else its origin. */
const char *history_entry_words(struct arena *arena, const struct history_entry *entry);
