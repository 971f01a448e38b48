/* The terms between the slashes of PMU/TERMS/, by the PMU's format/ and events/ folders. */
#pragma once

#include "base/host_file.h"
#include "libevents/event.h"

struct terms {
    struct encoding encoding; /* The configs alone. */
    const char *event;        /* The file in events/ that a term named, or NULL. */
    const char *label;        /* Of name=LABEL, or NULL. */
};

bool terms_parse(struct arena *arena, const char *device, const char *text, struct terms *terms,
                 struct error *error);

/* The files in events/ that are events, and not their scales or units. */
struct strings terms_events(struct arena *arena, const char *device);
