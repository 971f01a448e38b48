/* Whether events can count at once, by the model's limits and by the kernel's word. */
#pragma once

#include "pfcount/plan/plan.h"

/* A family is the events that compete for the same counters. */
bool same_family(const struct event *a, const struct event *b);
struct event_refs family_members(struct arena *arena, struct event_refs events,
                                 const struct event *member);
/* One member of each family. */
struct event_refs family_heads(struct arena *arena, struct event_refs events);

bool fits_model(struct event_refs events, struct error *why);
bool fits_at_once(const struct planner *planner, struct event_refs events, struct error *why);

/* A group is on one kind of box, or on the kinds of core of one of its members. */
bool can_be_one_group(struct event_refs members, struct error *why);

/* In the order in which the kernel takes them as a group. */
struct event_refs slots_first(struct arena *arena, struct event_refs events);
