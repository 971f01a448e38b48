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

/* NULL if none has this type of perf_event_attr. */
const char *device_of_type(struct arena *arena, uint64_t type);

enum event_kind device_kind(const char *device);

/* Repeats the event's encoding for each device, with that device's type and CPUs. */
bool devices_spread(struct arena *arena, const struct strings *devices, struct event *event,
                    struct error *error);

bool device_has(const char *device, const char *file);

/* The CPUs of a core PMU that names them. */
struct cpu_list device_cpus(struct arena *arena, const char *device);

/* Gives an encoding its device's type and CPUs. */
bool device_place(struct arena *arena, enum event_kind kind, struct encoding *encoding,
                  struct error *error);

/* The code in a file of events/ that reads event=CODE. `event` may be NULL. */
bool device_listed_code(struct arena *arena, const char *device, const char *event, uint64_t *code);

/* Whether it is an Arm PMU without this common event, which would open and read 0. */
bool device_lacks(const struct encoding *encoding);

/* The core PMUs that have a CPU online. Read once. */
const struct strings *devices_of_cores(void);

/* The core PMUs if there are several kinds of core; otherwise empty. Read once. */
const struct strings *devices_hybrid(void);

/* Sets the limits of an uncore event whose encodings are settled. */
void device_limit_boxes(struct arena *arena, const struct cpu_model *model, struct event *event);
