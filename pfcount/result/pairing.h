/* Finds the same measurement again in another command, place or result. */
#pragma once

#include "pfcount/result/names.h"
#include "pfcount/result/result.h"

/* The same for an event's aliases, when letter case is ignored. */
const char *pairing_name(struct arena *arena, const char *event);

/*
 * Numbers rows from 0, in the order first seen. Rows with the same key get the same number in
 * different passes. An event that is counted twice within a pass gets two.
 */
struct pairing {
    struct names keys;
    struct names numbered;
    struct key_use *uses;
    size_t pass;
};

struct pairing pairing_new(struct arena *arena);
void pairing_next_pass(struct pairing *pairing);

/* The key is the row's event and time, with the command and place given here. */
size_t pairing_number(struct pairing *pairing, const struct row *row, size_t command,
                      const char *place);

/* Makes the rows of each command, and within it of each time and place, adjacent. Stable. */
void rows_regroup(struct arena *arena, struct rows *rows);
