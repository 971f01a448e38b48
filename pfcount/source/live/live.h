/* The state of live_source between runs. */
#pragma once

#include "pfcount/source/live/cpus.h"
#include "pfcount/source/live/roster.h"

struct live {
    struct roster roster;
    struct plan plan;
    struct targets cpus;
    int keep_warm_fd;
};

/* Of a live_source that is open. */
const struct live *live_state(const struct source *source);
