/* What a count of a resolved event is, for all that comes after the counting. */
#pragma once

#include "libevents/event.h"
#include "pfcount/measure/measure.h"

struct measure measure_of_event(struct arena *arena, const struct event *event);

bool event_is_software(const struct event *event, uint64_t config);
bool event_is_tool(const struct event *event, enum tool_event tool);
bool event_is_system_call(const struct event *event);
