/* Says why no provider has a name, and what may have been meant. */
#pragma once

#include "libevents/catalog.h"
#include "libevents/query.h"

/* `tracefs` is what came of taking the name for a tracepoint, with its cause in the error. */
enum resolution unknown_explain(const struct query *query, const struct shelf *shelf,
                                enum resolution tracefs);
