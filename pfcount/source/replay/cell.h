/* The values that the cells of a register log hold. */
#pragma once

#include <stdint.h>

#include "base/error.h"

enum dump_kind {
    DUMP_READ,
    DUMP_INTERRUPT, /* Read in the overflow handler. */
    DUMP_WRITE,     /* Loaded by software, so that nothing is counted. */
};

/* Whether a cell is a value, perhaps a damaged one, rather than a column's name. */
bool cell_is_data(const char *cell);

bool cell_to_kind(const char *cell, enum dump_kind *kind, struct error *error);

/* `separator` is the sheet's: where it is a comma, 1,000 cannot have a decimal comma. */
bool cell_to_register(const char *cell, char separator, uint64_t *value, struct error *error);

/* Seconds, with a decimal point or comma, to nanoseconds. */
bool cell_to_time(const char *cell, uint64_t *time, struct error *error);
