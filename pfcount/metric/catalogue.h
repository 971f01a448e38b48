/* Which metrics there are, and which of them are asked for. */
#pragma once

#include "pfcount/metric/metric.h"
#include "pfcount/metric/setting.h"

/* The built-in metrics and those of the files. */
bool metrics_known(struct arena *arena, const struct metric_setting *setting, struct strings files,
                   struct metrics *known, struct error *error);

/* Those of the -m lists, the vendor's too; with files but no list, all that the files define. */
bool metrics_requested(struct arena *arena, const struct metric_setting *setting,
                       struct strings lists, struct strings files, struct metrics *metrics,
                       struct error *error);

typedef bool input_test(const void *context, const char *event);

/* The built-in metrics that join the default output, since their inputs are counted. */
struct metrics metrics_default(struct arena *arena, input_test *is_counted, const void *context);
