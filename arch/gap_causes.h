/* Why a simulator's count may differ from the hardware's. These are candidates, not findings. */
#pragma once

#include "arch/cpu_model.h"

struct gap_cause {
    /* Part of the name, the generic one if it has one, of each event affected; NULL for all. */
    const char *event;
    /* A formula over the simulator's events for what the hardware would count on top; or NULL. */
    const char *count;
    const char *text;
};

/* A list that ends with a zeroed item, or NULL. `model` may be NULL. */
const struct gap_cause *gap_causes_for(const char *source, const struct cpu_model *model);

/* The generic name for a CPU's own event, or NULL. `model` may be NULL. */
const char *gap_generic_name(const struct cpu_model *model, const char *event);
