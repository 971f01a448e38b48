/* Asks the kernel what it will count, by trying it on pfcount itself or on a CPU. */
#pragma once

#include "pfcount/measure/reading.h"
#include "pfcount/plan/plan.h"

/* Opens the event, switched off. On success the caller closes `fd`. */
enum quality probe_open(const struct event *event, bool on_cpu, int *fd, struct error *why);

/* The same, and closes it. QUALITY_EXACT, or else UNSUPPORTED or DENIED and why. */
enum quality event_probe(const struct event *event, struct error *why);

/* A trial_function whose context points at `on_cpu`. A group can open and still never run. */
bool probe_together(void *on_cpu, struct event_refs events, bool as_typed, struct error *why);
