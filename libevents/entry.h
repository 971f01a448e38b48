/* The named events of the providers, as lookups and suggestions need them. */
#pragma once

#include "arch/cpu_model.h"

struct entry {
    struct event_info info;
    const struct table *table; /* NULL for what the kernel names. */
    int index;                 /* Its place in the table. */
};

struct entries {
    struct entry *items;
    size_t count;
};

static inline struct event_info *entries_add(struct arena *arena, struct entries *entries,
                                             const char *pmu, const char *name)
{
    struct entry *entry = ARENA_PUSH(arena, entries->items, entries->count);
    entry->info = (struct event_info){.name = name, .pmu = pmu, .notes = {.arena = arena}};
    return &entry->info;
}
