/* The PMUs that the kernel shows in sysfs. */
#pragma once

#include "base/host_file.h"
#include "libevents/event.h"

#define DEVICES "/sys/bus/event_source/devices"

/* Read once. Empty without sysfs. */
const struct strings *devices_all(void);

/* "uncore_cbox" for "uncore_cbox_3"; a name without a box number stays as it is. */
const char *device_family(struct arena *arena, const char *device);

/* The device with this name, or else all the boxes of this family. Ignores letter case. */
struct strings devices_named(struct arena *arena, const char *name);

enum event_kind device_kind(struct arena *arena, const char *device);

/* Repeats the event's encoding for each device, with that device's type and CPUs. */
bool devices_spread(struct arena *arena, const struct strings *devices, struct event *event,
                    struct error *error);

/* The core PMUs if there are several kinds of core; otherwise empty. Read once. */
const struct strings *devices_hybrid(void);

/* Sets the limits of an uncore event whose encodings are settled. */
void device_limit_boxes(struct arena *arena, const struct cpu_model *model, struct event *event);
