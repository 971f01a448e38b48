/* The tree of metrics that --topdown asks for. */
#pragma once

#include "pfcount/metric/metric.h"
#include "pfcount/metric/setting.h"

/* Appends the nodes down to `level`, each before its children. With 0, all that may fit. */
bool topdown_add(struct arena *arena, const struct metric_setting *setting, unsigned level,
                 struct metrics *metrics, struct error *error);
