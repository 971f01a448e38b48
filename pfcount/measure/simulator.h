/* How a simulated count was made, and under what conditions. */
#pragma once

#include <stdbool.h>

#include "base/strings.h"

enum simulator_tool {
    SIMULATOR_NONE,
    SIMULATOR_STOCK, /* cachegrind or callgrind. */
    SIMULATOR_OWN,
};

extern const char *const simulator_tool_names[SIMULATOR_OWN + 1];

/* Any string may be NULL where it is not known. */
struct simulator {
    enum simulator_tool tool;
    const char *valgrind; /* Its version. */
    bool is_reproducible;
    struct strings added_variables; /* Each --env, as typed. */
    bool saw_threads;

    /* The values are not kept, since they may be secrets. */
    const char *environment_digest;
    size_t variable_count, environment_bytes;
    const char *shell; /* Of -c. */
};

/* As "pfcount's Valgrind tool, --reproducible --env HOME". Counts are alike if these are. */
const char *simulator_words(struct arena *arena, const struct simulator *simulator);

struct simulator simulator_copy(struct arena *arena, const struct simulator *simulator);
