/* What the nodes of a top-down tree mean, whatever a vendor calls them. */
#pragma once

#include "base/arena.h"

/* The nodes of level 1, in the order shown. */
enum topdown_area {
    AREA_FRONT_END,
    AREA_SPECULATION,
    AREA_BACK_END,
    AREA_OTHER,
    AREA_RETIRING,
};

enum topdown_area topdown_area_of(const char *name);

/* In our words for the usual nodes, and otherwise the description's first sentence; or NULL. */
const char *topdown_meaning(struct arena *arena, const char *name, const char *description);
