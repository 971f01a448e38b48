/* The symbols that a job names, and what is known of them in each file. */
#pragma once

#include <sys/stat.h>

#include "libevents/event.h"
#include "pfcount/measure/outcome.h"
#include "pfcount/plan/plan.h"
#include "pfcount/symbols/symbols.h"

enum {
    LANDMARK_START,
    LANDMARK_STOP,
    FIRST_EVENT_LANDMARK, /* The functions follow the events. */
    /* A function and its clones need a debug register each, and x86-64 has four. */
    MAX_ENTRIES = 4,
};

struct landmark {
    struct symbol_query query; /* Its `typed` is NULL for a trigger that was not given. */
    const struct event *event; /* Of mem:SYMBOL. */
    struct file_answer *lookups;
    size_t lookup_count;
    size_t most_entries; /* In the commands that are known to have it. */
    bool is_pattern;
    size_t function_set;        /* The functions of one set are counted in the same runs. */
    const char *doubt;          /* Why its counts are only approximate, or NULL. */
    bool is_go, makes_contexts; /* A file that has it. */
    bool has_sharers_known;     /* For an indirect function. */
    /* Of the current run. */
    bool is_watched;
    bool found;
    bool reached;
    const char *problem; /* Why a symbol of this name could not be used. */
    const char *flaw;    /* Why its counts are partial, or NULL. */
};

struct landmarks {
    struct arena *arena;
    struct notes *notes;
    struct landmark *items;
    size_t count;
    size_t first_function;
    bool are_simulated; /* So that any number of copies can be watched, but no IFUNC. */
};

struct landmarks landmarks_make(struct arena *arena, const struct triggers *trigger,
                                const struct events *events, struct notes *notes);

bool landmarks_any(const struct landmarks *landmarks);
bool landmarks_have_events(const struct landmarks *landmarks);

/* Refuses a symbol that the command is sure to lack. */
bool landmarks_check(struct landmarks *landmarks, const struct command *command,
                     struct error *error);

/* Watches the triggers, that set of the functions, and the symbols of that set of the plan. */
void landmarks_begin_run(struct landmarks *landmarks, size_t function_set, const struct plan *plan,
                         size_t run);

/* The index of an event's landmark, or 0 if it has none. */
size_t landmarks_index_of(const struct landmarks *landmarks, const struct event *event);

/* NULL unless the file has a usable symbol. Each file is read only once. */
const struct symbol_match *landmarks_find(struct landmarks *landmarks, struct landmark *landmark,
                                          const char *path);

/* Makes its counts approximate, unless there are no such others. */
void landmark_share_code(struct landmarks *landmarks, struct landmark *landmark,
                         struct strings others);

/* Says that a function started tasks that are not counted. */
void note_escaped_tasks(struct notes *notes, const char *function);

/* Why the run found no usable symbol. Returns false. */
bool landmark_explain_miss(const struct landmark *landmark, struct error *error);

/* After a run: notes the landmarks that it missed, and fails if a trigger was in no file at all. */
bool landmarks_settle(struct landmarks *landmarks, const struct outcome *outcome,
                      struct error *error);

/* glibc's loader has private copies of functions such as strlen, which nobody means. */
bool landmark_is_private_to_loader(const struct landmark *landmark, const char *path);
