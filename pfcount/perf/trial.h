/* Asks the kernel whether events can count at once. A group can open and still never run. */
#pragma once

#include "pfcount/plan/plan.h"

/* A trial_function whose context points at a bool: whether whole CPUs are counted. */
bool trial_together(void *on_cpu, struct event_refs events, bool as_typed, struct error *why);
