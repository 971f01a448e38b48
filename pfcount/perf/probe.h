/* Asks the kernel what it will count, by trying it on pfcount itself or on a CPU. */
#pragma once

#include "pfcount/measure/reading.h"
#include "pfcount/plan/plan.h"

/*
 * Opens the event, switched off, and changes it to what its PMU can do: it may lose kinds of core
 * or gain levels, with a note. On success the caller closes `fd`.
 */
enum quality probe_open(struct arena *arena, struct event *event, bool on_cpu, int *fd,
                        struct error *why);

/* The same, and closes it. QUALITY_EXACT, or else UNSUPPORTED or DENIED and why. */
enum quality event_probe(struct arena *arena, struct event *event, struct error *why);

/* One switched-off counter, in the leader's group unless that is -1. Fails with errno set. */
int probe_counter(bool on_cpu, const struct event *event, const struct encoding *encoding,
                  const struct cpu_list *cpus, int leader);
