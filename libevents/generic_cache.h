/* Generic cache events, whose names are put together from a cache, an operation and a result. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum {
    CACHE_EVENT_COUNT = 7 * 3 * 2
};

/* The config of each combination, by a number below CACHE_EVENT_COUNT. */
uint64_t cache_event_config(size_t number);

bool cache_event_parse(const char *name, uint64_t *config);
/* perf's spelling for libpfm4's, which a later libpfm4 lacks where there is no PMU; or `name`. */
const char *cache_event_respell(struct arena *arena, const char *name);

/* perf's main name, or NULL for a combination that makes no sense. */
const char *cache_event_name(uint64_t config);

/* What an Arm PMU calls it in sysfs, or NULL. */
const char *cache_event_arm_name(uint64_t config);

const char *cache_event_description(struct arena *arena, uint64_t config);
