/* The events that a simulation has, as sums of the tools' costs. */
#pragma once

#include "pfcount/source/valgrind/simulation.h"

/* Fills the source's measures, and the simulation's costs and landmarks. */
bool events_select(struct source *source, struct simulation *simulation, struct error *error);
