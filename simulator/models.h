/* The caches and the branch predictor. The translations call these, with a row from row_of. */
#pragma once

#include "simulator/link.h"

enum {
    LINE_BITS = 6,
    LINE_SIZE = 1 << LINE_BITS,

    LAST_LEVEL_COSTS = COST(ILMR) | COST(DLMR) | COST(DLMW),
    FETCH_MODEL_COSTS = COST(I1MR) | LAST_LEVEL_COSTS,
    DATA_MODEL_COSTS = COST(D1MR) | COST(D1MW) | LAST_LEVEL_COSTS,
};

/* Where the instruction cache has the line that it used last, of the set that this one is in. */
const UWord *models_latest_fetch(UWord line);

void models_fetch(uint64_t *row, Addr address, UWord size);
void models_read(uint64_t *row, Addr address, UWord size);
void models_write(uint64_t *row, Addr address, UWord size);

void models_branch(uint64_t *row, Addr address, UWord is_taken);
void models_indirect_branch(uint64_t *row, Addr address, Addr target);
