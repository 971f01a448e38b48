/* Reads the events that a model in arch/ lists itself. */
#pragma once

#include "libevents/table.h"

struct table own_table(const struct cpu_model *model);
