/* Which CPU this is, by /proc/cpuinfo, which is read once. */
#pragma once

#include "arch/cpu_model.h"

const struct cpu_identity *host_identity(void);

/* The generic model, unless one of ours describes this CPU. */
const struct cpu_model *host_model(void);
