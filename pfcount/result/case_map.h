/* Finds a result's cases by name, and each one's rows and endings. */
#pragma once

#include "pfcount/result/result.h"

struct span {
    size_t first, end;
};

/* Stretches a span, which may be zeroed, to end with this index. */
static inline void span_include(struct span *span, size_t index)
{
    *span = (struct span){span->end > 0 ? span->first : index, index + 1};
}

/* It holds until the result's rows change. */
struct case_map {
    const struct result *result;
    struct numbering names;
    size_t *named; /* For each name, the first case that has it. */
    struct span *rows;
    struct span *endings; /* In `ending_order`. */
    size_t *ending_order;
};

struct case_map *case_map_new(struct arena *arena, const struct result *result);
/* NO_NUMBER if there is none. A case without a name goes by its text. */
size_t case_map_find(const struct case_map *map, const char *name);
struct rows case_map_rows(const struct case_map *map, size_t case_index);
/* Whether every run of it that was begun went well, and was counted to its end. */
bool case_map_is_whole(const struct case_map *map, size_t case_index);
