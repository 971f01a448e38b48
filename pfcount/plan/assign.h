/* Gives events their counters, within what their CPU model knows. */
#pragma once

#include "libevents/event.h"

enum {
    NO_COUNTER = -1
};

/*
 * Whether the events can all count at once. On success counters[i] is the counter of events[i], or
 * NO_COUNTER where its limits are unknown. On failure `why` names the events that collide, and over
 * what: counters, a filter register or another shared register.
 */
bool assign_counters(const struct event *const *events, size_t count, int *counters,
                     struct error *why);
