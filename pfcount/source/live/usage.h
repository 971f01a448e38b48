/* The readings that need no counter: times, peak memory, and stand-ins for denied events. */
#pragma once

#include "pfcount/source/live/roster.h"

/* Whether a command's resource usage has a figure for the event. */
bool usage_has(const struct event *event);
/* Whether some event comes from it. The wall time does not. */
bool usage_is_needed(const struct roster *roster);

/* What the kernel has booked to no task so far: interrupts, and a hypervisor's theft. */
uint64_t usage_stolen_time(void);

/* What the resource usage is held against. */
struct usage_check {
    bool first_task_only;
    uint64_t followed_time; /* That of all the command's tasks, by a counter; or 0. */
    uint64_t stolen_time;   /* During the run. A counter's time includes it. */
};

/* Adds a reading for each entry that is not METHOD_COUNTER. */
void usage_read(const struct roster *roster, const struct outcome *outcome,
                struct usage_check check, struct batch *batch);
/* Adds a reading for duration_time, the only one of those that an interval has. */
void usage_read_duration(const struct roster *roster, uint64_t duration, struct batch *batch);
