/* Tells which events of a list cannot be counted here, by opening a few of each PMU's. */
#pragma once

#include "base/numbering.h"
#include "pfcount/lookup/status.h"

/* Set `pmus.arena`, and leave the rest 0. */
struct sampler {
    struct numbering pmus;
    struct pmu_sample *samples;
};

/* COUNTABLE_UNKNOWN for an event that was not opened, on a PMU that counts. */
struct lookup_status sampler_status(struct sampler *sampler, const struct query *query,
                                    const struct match *match);
