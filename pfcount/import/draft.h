/* An index while it is put together in memory. libevents/vendor/layout.h describes it. */
#pragma once

#include "base/error.h"
#include "libevents/vendor/layout.h"

struct records {
    struct record *items; /* A NULL field is an empty one. */
    size_t count;
};

/* Set `arena` and leave the rest 0. */
struct draft {
    struct arena *arena;
    char *bytes;
    size_t size, room;
};

/* Keeps the order of those that have one name. */
void records_sort(struct records *records);

/* Adds a list, and gives the field that names it. */
const char *draft_add(struct draft *draft, struct records records);

bool draft_has_room(const struct draft *draft, struct error *error);
void draft_finish(struct draft *draft, const struct record *root);
