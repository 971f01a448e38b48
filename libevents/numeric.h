/* TYPE:CONFIG, the two numbers of perf_event_attr. */
#pragma once

#include "libevents/query.h"

bool numeric_claims(const char *name);

/* The same event in words, or NULL with the query's error set. */
const char *numeric_spell_out(const struct query *query);
