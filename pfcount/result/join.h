/* Puts cases that were counted apart into one result, and takes one out again. */
#pragma once

#include "pfcount/result/case_map.h"

struct joiner;

/* `result` has its origin, and shares its atlas with all that is added. */
struct joiner *joiner_new(struct result *result);
/* Copies the case with its rows, in their order, and its endings; but no findings or notes. */
void joiner_add(struct joiner *joiner, const struct case_map *from, size_t case_index);
void joiner_finish(struct joiner *joiner);

/* The result that the case would have had alone. */
struct result *case_alone(struct arena *arena, const struct case_map *from, size_t case_index);
