/* Forms the groups: those in braces, the inputs of each metric, and the rest one by one. */
#pragma once

#include "pfcount/plan/plan.h"

bool groups_form(const struct planner *planner, struct event_refs events, struct plan *plan,
                 struct error *error);

/* Whether each -e is a set of its own. */
bool lists_take_turns(const struct planner *planner, struct event_refs events);
