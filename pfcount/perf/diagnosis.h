/* Turns the errno of a refused perf_event_open into its real cause and the smallest remedy. */
#pragma once

#include <sys/types.h>

#include "libevents/event.h"
#include "pfcount/measure/reading.h"

/* `task` is -1 for a whole CPU. Returns QUALITY_UNSUPPORTED or QUALITY_DENIED. */
enum quality diagnose_open(const struct event *event, pid_t task, int error_number,
                           struct error *why);

/* For hardware events that do not fit: the remedy, if the NMI watchdog holds a counter. */
void diagnose_watchdog(const struct event *event, struct error *why);
