/* The kernel's filters on tracepoints. */
#pragma once

#include "libevents/event.h"

/* Gives an open counter its event's filter, if that has one. */
bool filter_apply(const struct event *event, int fd, struct error *error);
/* The same for a probe; it also refuses a filter that the kernel would take and misread. */
bool filter_try(struct arena *arena, const struct event *event, int fd, struct error *error);
