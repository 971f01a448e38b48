/* The symbols that a request names, and what is known of them in each file. */
#pragma once

#include <sys/stat.h>

#include "libevents/event.h"
#include "libevents/symbols.h"
#include "pfcount/request/request.h"

enum {
    TARGET_START, /* The function, or the start address. */
    TARGET_STOP,
    FIRST_EVENT_TARGET,
    /* A function and its clones need a debug register each, and x86-64 has four. */
    MAX_ENTRIES = 4,
};

struct target {
    struct symbol_query query; /* Its `typed` is NULL for a trigger that was not given. */
    const struct event *event; /* Of mem:SYMBOL. */
    struct lookup *lookups;
    size_t lookup_count;
    /* Of the current run. */
    bool found;
    bool reached;
    const char *problem; /* Why a symbol of this name could not be used. */
};

struct targets {
    struct arena *arena;
    struct notes *notes;
    struct target *items;
    size_t count;
};

struct targets targets_make(struct arena *arena, const struct trigger_request *trigger,
                            const struct events *events, struct notes *notes);

/* Refuses a symbol that the command is sure to lack. */
bool targets_check(struct targets *targets, const struct command *command, struct error *error);

void targets_begin_run(struct targets *targets);

/* The index of an event's target, or 0 if it has none. */
size_t targets_index_of(const struct targets *targets, const struct event *event);

/* NULL unless the file has a usable symbol. Each file is read only once. */
const struct symbol_match *targets_find(struct targets *targets, struct target *target,
                                        const char *path);

/* Why the run found no usable symbol. Returns false. */
bool target_explain_miss(const struct target *target, struct error *error);
