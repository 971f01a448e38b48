/*
 * Release 1.0 saved a place, an event and the scope only as it printed them. This is the one file
 * that reads such words back, for results that have nothing better.
 */
#pragma once

#include "pfcount/result/result.h"

/* `words` may be NULL. */
struct scope scope_from_words(const char *words, const char *source);

void point_from_place(struct atlas *atlas, const char *place, struct point *point);

/* Fills the levels and steadiness of an event that has no canonical name. */
void measure_from_label(struct measure *measure, const struct result *result, const char *reason);
