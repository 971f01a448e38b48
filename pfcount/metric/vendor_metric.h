/* Makes metrics of the records in a vendor's table, for one setting. */
#pragma once

#include "libevents/vendor/items.h"
#include "pfcount/metric/metric.h"
#include "pfcount/metric/setting.h"

/* Keeps what it has made, since the metrics of a table use one another. */
struct metric_maker;

/* NULL if the model has no vendor's table. */
struct metric_maker *metric_maker_new(struct arena *arena, const struct metric_setting *setting);

/*
 * Appends the metric, scaled as perf prints it; or one for each chip, where its formula has a ?.
 * An item without a table is one of our own, and names only events. `why` leaves out its name.
 */
bool vendor_metric_add(struct metric_maker *maker, const struct vendor_item *item,
                       struct metrics *metrics, struct error *why);

/* The metrics with this name, which may be PMU/NAME/; or else those of the group. */
struct vendor_items vendor_metrics_named(struct arena *arena, const struct metric_setting *setting,
                                         const char *name);

struct strings vendor_metric_groups(struct arena *arena, const struct record *metric);

/* By its groups: from 1, TREE_BY_NAME if they give none although it is in the tree, or else 0. */
unsigned vendor_metric_level(const struct record *metric);

enum {
    TREE_BY_NAME = MOST_TREE_LEVELS + 1
};
