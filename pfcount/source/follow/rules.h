/* What all the followed tasks of a run share. */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/follow/landmark.h"
#include "pfcount/source/source.h"

struct window_rules {
    const struct source *source;
    struct landmarks *landmarks;
    struct ledger *ledger;
    /* PART_SYMBOLS where the other events are inherited, as in a count that follows no task. */
    enum plan_part part;
    bool has_inherited_counters;

    /* Each task has a window for each of these landmarks: the run's functions, or the start. */
    size_t first_entry, window_count;
    struct account **shared; /* For each window, unless tasks have rows of their own. */
};

/* The caller has set the members before `first_entry`, and begun the landmarks' run. */
void rules_open(struct window_rules *rules);

/* The account for a window of a task that is counted for the first time. */
struct account *rules_account(const struct window_rules *rules, size_t landmark);

/* As landmarks_settle, once each function that was never called has an account. */
bool rules_settle(const struct window_rules *rules, const struct outcome *outcome,
                  struct error *error);
