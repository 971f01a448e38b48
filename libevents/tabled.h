/* Makes events of what the tables hold: this host's, ready to open, or another CPU's. */
#pragma once

#include "libevents/generic.h"
#include "libevents/match.h"

/* Takes the matches of one name, of which there is at least one. */
enum resolution tabled_resolve(const struct query *query, const struct matches *matches);

/* The core table of --pmu if that is another CPU's; otherwise NULL. */
const struct table *tabled_foreign_core(struct arena *arena, const struct cpu_model *model);

/* Marks a generic or raw event as the other CPU's, and gives it that CPU's counters. */
void tabled_set_foreign(const struct table *core, struct event *event);

/* A generic hardware event, as another CPU would count it. */
enum resolution tabled_resolve_generic(const struct query *query, const struct table *core,
                                       const struct generic_event *generic);

/* The event for which a generic name stands in a core table; none if its model does not say. */
struct matches tabled_meaning(struct arena *arena, const struct table *core, const char *generic);
