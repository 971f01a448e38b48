/* The terms that perf takes after any event, and that no PMU sees: name=, period= and the like. */
#pragma once

#include "libevents/query.h"

/* Takes them out of the query's name, and the slashes too if they followed an event. */
bool perf_terms_take(struct query *query);
