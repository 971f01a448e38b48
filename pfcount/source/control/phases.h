/*
 * Shares a run's counts out by the commands of --control. The counters never stop: they are read at
 * each command, and what they have gained goes to the total if that is enabled, and to each open
 * region.
 */
#pragma once

#include "pfcount/source/source.h"

struct phases;

/* Calls phases_add or phases_add_totals. */
typedef void phases_reader(void *context, struct phases *phases);

struct phases *phases_new(struct arena *arena, const struct source *source, phases_reader *read,
                          void *context);

/* Obeys some of the commands that are waiting, or with `all` a pipe's worth. */
void phases_serve(struct phases *phases, bool all);

/* What has been counted since the last call. */
void phases_add(struct phases *phases, const struct batch *gains);
/* The same, for a source that gives its totals so far, always in one order. */
void phases_add_totals(struct phases *phases, const struct batch *totals);

/* Says that the sender is held at each command, so that it needs no acknowledgement. */
void phases_hold_sender(struct phases *phases);

/* Each adds readings, of all that has been added or of what is new since the last interval. */
void phases_read_run(struct phases *phases, struct batch *batch);
void phases_read_interval(struct phases *phases, struct batch *batch);
