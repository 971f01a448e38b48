/* The files that describe one PMU: those in sysfs, or those that its driver would show. */
#pragma once

#include "libevents/vendor/chip.h"

struct pmu_view {
    const char *device;
    const struct chip *paper; /* NULL for sysfs. */
};

/* `folder` is "format" or "events". NULL if there is no such file. */
char *view_read(struct arena *arena, struct pmu_view view, const char *folder, const char *name);

/* Without the files that only give an event's scale or unit. */
struct strings view_list(struct arena *arena, struct pmu_view view, const char *folder);
