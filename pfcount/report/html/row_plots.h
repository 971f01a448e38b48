/* Plots of rows along one axis, such as time: a plot for each measure, and a line for each place.
 */
#pragma once

#include "pfcount/report/format.h"

struct plots;

/* `along` is AXIS_INTERVAL or AXIS_RANK. */
struct plots *plots_new(struct arena *arena, enum axis along);
/* Copies what it needs. */
void plots_add(struct plots *plots, const struct result *result, const struct row *row);
void plots_draw(const struct writer *writer, const struct plots *plots);
