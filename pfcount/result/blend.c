#include "pfcount/result/blend.h"

void blend_add(struct blend *blend, struct arena *arena, enum quality quality, const char *reason)
{
    struct weakest *weakest = quality_has_value(quality) ? &blend->present : &blend->missing;
    weakest->count++;
    if (quality > weakest->quality || (quality == weakest->quality && !weakest->reason)) {
        weakest->quality = quality;
        weakest->reason = reason ? arena_strdup(arena, reason) : NULL;
    }
}

void blend_apply(const struct blend *blend, struct row *row, const char *shortfall)
{
    const struct weakest *weakest = blend->present.count > 0 ? &blend->present : &blend->missing;
    bool incomplete = blend->present.count > 0 && blend->missing.count > 0;
    row->quality = incomplete ? QUALITY_PARTIAL : weakest->quality;
    row->reason = incomplete ? shortfall : weakest->reason;
}
