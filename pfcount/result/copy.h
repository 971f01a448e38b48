/* Copies parts of one result into another, so that the first may be released. */
#pragma once

#include "pfcount/result/result.h"

/* Where it is from and how it was counted: all but its cases, rows and findings. */
void copy_origin(struct result *result, const struct result *from);
struct case_result *copy_case(struct result *result, const struct case_result *from);
/* A metric's inputs are left to be bound. */
struct measure *copy_measure(struct result *result, const struct measure *from);
struct row *copy_row(struct arena *arena, struct rows *rows, const struct row *from,
                     const struct measure *measure);
