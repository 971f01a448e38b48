/* The quality of a number made of several: boxes, CPUs, runs, ranks or a metric's inputs. */
#pragma once

#include "pfcount/result/result.h"

/* The weakest quality among some parts. */
struct weakest {
    size_t count;
    enum quality quality;
    const char *reason;
};

/* Starts zeroed. */
struct blend {
    struct weakest present, missing;
};

/* Copies the reason if it keeps it. */
void blend_add(struct blend *blend, struct arena *arena, enum quality quality, const char *reason);

/* Sets the row's quality and reason. It is partial, for `shortfall`, if only some parts had a
 * value.
 */
void blend_apply(const struct blend *blend, struct row *row, const char *shortfall);
