/* Where a result comes from: the machine, and the rank that a launcher gave this process. */
#pragma once

#include "pfcount/result/result.h"

/* Everything but the CPU, which takes long to read. */
struct host origin_host(struct arena *arena);
void origin_add_cpu(struct host *host);
