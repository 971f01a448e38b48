/* One thing that is measured: an event at its levels, or a metric. It knows what it is. */
#pragma once

#include "libevents/event_list.h"
#include "libevents/spelling.h"
#include "pfcount/metric/metric.h"

#define NO_MEASURE SIZE_MAX

/* The measure that counts the passes of --function or of a start trigger. */
#define CALLS "calls"

/* Whether one run can stand for all. From weakest to strongest. */
enum steadiness {
    STEADY_NOT,
    STEADY_ROUGHLY, /* Page faults, a few of which address randomisation moves. */
    STEADY_USUALLY, /* It follows from what the program does, and hardly from the machine. */
    STEADY_ALWAYS,  /* Simulated, or read from a file. */
};

extern const char *const steadiness_names[STEADY_ALWAYS + 1];

/* How the values of several places make one. */
enum fold {
    FOLD_SUM,
    FOLD_MAX,
    FOLD_RECOMPUTE, /* A metric: from its inputs, once they are folded. */
};

/* What one count of an event on a CPU stands for. */
enum extent {
    EXTENT_CPU,
    EXTENT_CORE,
    EXTENT_CACHE, /* Or a cluster: several cores of one die and node. */
    EXTENT_DIE,
    EXTENT_SOCKET,
};

extern const char *const extent_names[EXTENT_SOCKET + 1];

struct measure {
    const char *label; /* What its rows are called. */
    const char *typed; /* What was typed, if a name= term gave the label; otherwise NULL. */

    /* Its identity. Without a canonical name, as in a result of 1.0, the label must do. */
    const char *canonical;
    unsigned levels;    /* 0 where they make no difference to it, or are not known. */
    const char *filter; /* May be NULL. */

    const char *unit;   /* NULL for a plain count. */
    double scale;       /* Units per count; 0 stands for 1. */
    const char *remark; /* Said beside each of its rows, as "system-wide"; or NULL. */
    enum steadiness steadiness;
    enum fold fold;
    enum extent extent;
    bool is_gauge;       /* It reads as a level, not as a running total. */
    bool hidden;         /* An input for metrics and comparisons, whose rows are not shown. */
    bool may_be_missing; /* A default event, or passed over by --skip-missing. */

    /* For a metric whose formula is known: the measure of each input, or NO_MEASURE. */
    const struct metric *metric;
    size_t *inputs;
    size_t *threshold_inputs; /* The same for its threshold, if it has one. */

    /* Set by measures_add. */
    size_t index;
    struct spelling spelling; /* Of the label. */
};

struct measures {
    struct measure **items;
    size_t count;
};

/* Keeps the strings' pointers. Sets how a peak and a wall time fold. */
struct measure *measures_add(struct arena *arena, struct measures *measures,
                             struct measure measure);

/* Its label, with its filter unless a name= term tells it apart already. */
const char *measure_title(struct arena *arena, const struct measure *measure);
/* Whether its values add up over time. */
bool measure_accumulates(const struct measure *measure);
bool measure_is_metric(const struct measure *measure);
/* Whether it is the event with this canonical name, such as "task-clock". */
bool measure_is(const struct measure *measure, const char *canonical);
/* The hidden wall time that comes with the default events. */
bool measure_is_wall_time(const struct measure *measure);
/* Where the wall time is welcome beside the rows: it is that, or not hidden. */
bool measure_is_worth_showing(const struct measure *measure);
bool measure_is_time(const struct measure *measure);

/* Whether a name that the user typed, in a limit or a formula, means this measure. */
bool measure_answers_to(const struct measure *measure, const struct spelling *name);

/* The event that bears the name, in any spelling; or NULL. */
const struct measure *measures_labelled(const struct measures *measures, const char *name);
/* The event that a formula means by this name, or NULL. */
const struct measure *measures_input(const struct measures *measures, const char *name);

/* Its inputs are not bound yet. */
struct measure measure_of_metric(struct arena *arena, const struct metric *metric);

/* Binds a metric's inputs to the events. Gives the first that has none, or NULL. */
const char *measure_bind(struct arena *arena, const struct measures *measures,
                         struct measure *measure, const struct metric *metric);
void measures_bind_all(struct arena *arena, const struct measures *measures);
bool measures_supply(const struct measures *measures, const struct metric *metric);

/* For a hardware event, of which only the vendor's name is known. */
enum steadiness steadiness_of_name(const char *name);

/* As "user and kernel level". */
const char *levels_words(unsigned levels);
