/* From one object of Linux's tables to the records of its event and its metric. */
#pragma once

#include <jansson.h>

#include "pfcount/import/draft.h"

struct table_contents {
    struct arena *arena;
    json_t *standard; /* The architecture's own entries, by their names in lower case. */
    bool is_x86;
    struct records events, metrics;
    size_t bytes; /* Of their text, which standard entries can multiply. */
};

bool entry_import(struct table_contents *table, const json_t *object, struct error *error);

/* The field TABLE_UNITS. */
const char *entry_units(const struct table_contents *table);
