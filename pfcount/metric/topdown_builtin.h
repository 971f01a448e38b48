/* The first levels of top-down analysis, for CPUs that no table describes. */
#pragma once

#include "libevents/vendor/items.h"

/* Empty if the core offers no way. `doubt` is set where the shares are only approximate. */
struct vendor_items topdown_built_in(struct arena *arena, const struct chip *chip,
                                     const struct core_kind *kind, const char **doubt);
