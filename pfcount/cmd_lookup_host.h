/* Gathers what -I shows. */
#pragma once

#include "pfcount/report/lookup.h"

/* `model` is that of --pmu, or NULL. */
struct lookup_host lookup_host(struct arena *arena, const struct cpu_model *model);
