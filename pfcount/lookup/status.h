/* What -i adds to a table's account of an event: its encoding, and whether it counts here. */
#pragma once

#include "libevents/match.h"
#include "libevents/query.h"
#include "pfcount/lookup/answer.h"

struct lookup_status status_refused(struct arena *arena, const struct error *why);

/* Really opens the event. */
struct lookup_status status_probe(struct arena *arena, struct event *event);

/* `query` gives the levels and the model. Without `probe`, the event is not opened. */
struct lookup_event status_examine(const struct query *query, const struct match *match,
                                   bool probe);
