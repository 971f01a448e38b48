/* The kernel's generic events as perf spells them, and those that pfcount measures itself. */
#pragma once

#include "base/text.h"
#include "libevents/entry.h"
#include "libevents/query.h"

struct generic_event {
    const char *name;
    const char *alias;
    enum event_kind kind;
    uint32_t type;
    uint64_t config;
    const char *description;
    const char *unit;
    bool kernel_only;
    const char *arm_name; /* What an Arm PMU calls it in sysfs. */
};

/* Neither does any I/O. Each gives false if there is no such event. */
bool generic_by_name(const char *name, struct generic_event *event);
bool generic_by_config(uint32_t type, uint64_t config, struct generic_event *event);

/* The levels make no difference to such an event. */
bool generic_is_time_or_size(const struct generic_event *event);

/* Appends the event as this host counts it. */
enum resolution generic_resolve(const struct query *query, const struct generic_event *generic);

/* Completes an encoding that has the type and CPUs of one core PMU. */
void generic_aim(struct arena *arena, const struct generic_event *generic,
                 struct encoding *encoding);

void generic_describe(struct arena *arena, const struct generic_event *event,
                      struct entries *entries);
void generic_list(struct arena *arena, struct entries *entries);
void generic_offer_aliases(struct nearest *nearest);
