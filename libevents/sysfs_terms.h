/* The terms between the slashes of PMU/TERMS/, by the PMU's format/ and events/ folders. */
#pragma once

#include "libevents/generic.h"
#include "libevents/pmu_view.h"
#include "libevents/vendor/items.h"

/* At most one of the three kinds of event is named. */
struct terms {
    struct encoding encoding; /* The configs alone. */
    const char *event;        /* A file in events/, or NULL. */
    bool is_vendors;
    struct vendor_item vendor;
    bool is_generic; /* The configs are then not set. */
    struct generic_event generic;
};

/* `model` says whose table the vendor's names are of. */
enum resolution terms_parse(struct arena *arena, const struct cpu_model *model,
                            struct pmu_view view, const char *text, struct terms *terms,
                            struct error *error);
