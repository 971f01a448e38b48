/* Sets, which take turns, of groups, which count together. */
#pragma once

#include "libevents/event.h"
#include "pfcount/job/job.h"

struct event_refs {
    const struct event **items;
    size_t count;
};

/* How a group gets its counters. */
enum sharing {
    SHARING_NONE, /* It counts all the time, in every run and on every box. */
    SHARING_KERNEL,
    SHARING_TIMER,
    SHARING_RUNS,
    SHARING_BOXES,
};

struct plan_group {
    struct event_refs members;
    bool is_typed;      /* In braces, rather than gathered for a metric or alone. */
    bool needs_symbols; /* It has one, or shares breakpoint slots with one. */
    enum sharing sharing;
    /* Unless it shares nothing: its sets. A set of boxes is every box_stride-th from first_set. */
    size_t first_set;
    size_t set_count;
    size_t box_stride;
};

struct plan {
    struct plan_group *groups;
    size_t group_count;
    size_t set_count;
    size_t run_count;
    size_t turn_count;    /* The sets that pfcount switches itself, or 0. */
    uint64_t turn_length; /* Nanoseconds. */
    /* Counted in every run to show how alike the runs are; NULL where page faults must do. */
    const struct event *witness;
    struct notes collisions; /* Why one set is not enough. */
};

/* Asks the kernel whether events can count at once; `as_typed` if they are a group in braces. */
typedef bool trial_function(void *context, struct event_refs events, bool as_typed,
                            struct error *why);

/* Events that are better counted in one group. The plan puts its copies in their place. */
struct metric_inputs {
    const char *name;
    struct event_refs events;
};

struct planner {
    struct arena *arena;
    struct split_rule split;
    bool is_shown; /* The kernel multiplexes without a plan, so its sets are otherwise left out. */
    /* Room for the copies and leaders that groups need. NULL if there is no metric or slots. */
    struct events *extras;
    struct metric_inputs *metrics;
    size_t metric_count;
    struct notes *notes;
    trial_function *trial; /* NULL to plan from the model alone. */
    void *trial_context;
};

bool plan_make(const struct planner *planner, struct event_refs events, struct plan *plan,
               struct error *error);

/* The most events that plan_make can add to `extras`. */
size_t plan_most_extras(size_t events, size_t metric_inputs);

bool group_is_in_set(const struct plan_group *group, size_t set);
bool group_is_in_run(const struct plan_group *group, size_t run);
bool group_has_kind(const struct plan_group *group, enum event_kind kind);
bool group_is_pinned(const struct plan_group *group);
bool group_is_exclusive(const struct plan_group *group);
bool group_uses_box(const struct plan_group *group, size_t box);

/* The boxes of an uncore event that are on the same CPUs as this one, which is among them. */
unsigned boxes_beside(const struct event *event, size_t box);

/*
 * A group opens once for each hybrid core PMU or uncore box: a slice. Its widest member has an
 * encoding for each slice; another has one there, or NULL.
 */
const struct event *widest_member(struct event_refs members);
const struct encoding *slice_encoding(const struct event *event, const struct event *widest,
                                      size_t slice);

void event_refs_add(struct arena *arena, struct event_refs *refs, const struct event *event);
bool event_refs_has(struct event_refs refs, const struct event *event);
void event_refs_append(struct arena *arena, struct event_refs *refs, struct event_refs more);
