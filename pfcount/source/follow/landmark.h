/* The symbols that a job names, and what is known of them in each file. */
#pragma once

#include <sys/stat.h>

#include "libevents/event.h"
#include "pfcount/plan/plan.h"
#include "pfcount/symbols/symbols.h"

enum {
    LANDMARK_START, /* The function, or the start address. */
    LANDMARK_STOP,
    FIRST_EVENT_LANDMARK,
    /* A function and its clones need a debug register each, and x86-64 has four. */
    MAX_ENTRIES = 4,
};

struct landmark {
    struct symbol_query query; /* Its `typed` is NULL for a trigger that was not given. */
    const struct event *event; /* Of mem:SYMBOL. */
    struct file_answer *lookups;
    size_t lookup_count;
    size_t most_entries; /* In the commands that are known to have it. */
    /* Of the current run. */
    bool is_watched;
    bool found;
    bool reached;
    const char *problem; /* Why a symbol of this name could not be used. */
};

struct landmarks {
    struct arena *arena;
    struct notes *notes;
    struct landmark *items;
    size_t count;
    bool are_simulated; /* So that any number of copies can be watched, but no IFUNC. */
};

struct landmarks landmarks_make(struct arena *arena, const struct triggers *trigger,
                                const struct events *events, struct notes *notes);

bool landmarks_any(const struct landmarks *landmarks);

/* Refuses a symbol that the command is sure to lack. */
bool landmarks_check(struct landmarks *landmarks, const struct command *command,
                     struct error *error);

/* Watches the triggers, and the symbols of that set of the plan. */
void landmarks_begin_run(struct landmarks *landmarks, const struct plan *plan, size_t run);

/* The index of an event's landmark, or 0 if it has none. */
size_t landmarks_index_of(const struct landmarks *landmarks, const struct event *event);

/* NULL unless the file has a usable symbol. Each file is read only once. */
const struct symbol_match *landmarks_find(struct landmarks *landmarks, struct landmark *landmark,
                                          const char *path);

/* Why the run found no usable symbol. Returns false. */
bool landmark_explain_miss(const struct landmark *landmark, struct error *error);
