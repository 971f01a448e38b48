/* Gathers what -I shows. */
#pragma once

#include "pfcount/lookup/answer.h"

/* `model` is that of --pmu, or NULL. */
struct lookup_host lookup_host(struct arena *arena, const struct cpu_model *model);

/* Opens no event. */
struct model_names lookup_model_names(struct arena *arena);
