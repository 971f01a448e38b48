/* Asks the kernel what it will count, by trying it on pfcount itself or on a CPU. */
#pragma once

#include "pfcount/plan/plan.h"
#include "pfcount/source/source.h"

/* Opens the event, switched off. On success the caller closes `fd`. `source` may be NULL. */
enum quality probe_open(const struct source *source, const struct event *event, int *fd,
                        struct error *why);

/* A trial_function whose context is the source. A group can open and still never run. */
bool probe_together(void *source, struct event_refs events, bool as_typed, struct error *why);
