/* From a request to its job. */
#pragma once

#include "pfcount/request/request.h"

/* All that follows from the options alone. */
void settle_options(const struct request *request, struct job *job);
/* Then the events' levels, the model and the metrics. */
bool settle_selection(struct arena *arena, const struct request *request, struct job *job,
                      struct error *error);
