/* Traps on pfcount itself, which find out how many functions can be watched at once. */
#pragma once

#include "pfcount/source/follow/trap.h"
#include "pfcount/source/live/live.h"

enum {
    MOST_TRAPS = 32 /* No CPU has more debug registers. */
};

/* Starts zeroed. */
struct stand_ins {
    struct trap traps[MOST_TRAPS];
    size_t count;
};

/* Puts the functions into sets, and holds as many registers as the largest needs. */
bool stand_ins_hold(struct stand_ins *stand_ins, const struct source *source, struct live *live,
                    struct error *error);
void stand_ins_release(struct stand_ins *stand_ins);
