/* The text that defines metrics, as pfcount-formats(5) describes it. */
#pragma once

#include "pfcount/metric/metric.h"

/*
 * Appends the definitions in `text`, which is cut up in place and must end with a NUL after its
 * `size` bytes. Formulas are left as written, unparsed. `label` is NULL for built-in text.
 */
bool metric_file_parse(struct arena *arena, const char *label, char *text, size_t size,
                       struct metrics *metrics, struct error *error);

/* Appends a definition that has only its name and origin; NULL if the name cannot be used. */
struct metric *metrics_add(struct arena *arena, struct metrics *metrics, const char *name,
                           const char *origin, struct error *error);
