/* Bare names, for a shell's completion. Nothing is tried in the kernel. */
#pragma once

#include "pfcount/job/job.h"

/* Those that could follow from `begun`: with its "pmu::", and after a colon its unit masks. */
struct strings names_of_events(struct arena *arena, const struct job *job, const char *begun);
/* Metrics and their groups. */
struct strings names_of_metrics(struct arena *arena, const struct job *job);
/* What --pmu takes. */
struct strings names_of_models(struct arena *arena);
