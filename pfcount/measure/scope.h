/* Whose work is counted, and which part of it. Counts of different scopes are not alike. */
#pragma once

#include <stdint.h>

#include "base/cpu_list.h"
#include "base/strings.h"

enum target_kind {
    TARGET_COMMAND,
    TARGET_CPUS,
    TARGET_PROCESSES,
    TARGET_FILE, /* A log or a trace. */
};

extern const char *const target_names[TARGET_FILE + 1];

/* A function, a start or a stop is a symbol or an address. */
struct triggers {
    struct strings functions;
    bool counts_children;     /* Those tasks that a function starts. */
    const char *start, *stop; /* May be NULL. */
    bool start_is_data, stop_is_data;
    bool repeat;
};

bool triggers_any(const struct triggers *triggers);
/* Something that begins the counting, whose passes are the measure `calls`; or NULL. */
const char *triggers_entry(const struct triggers *triggers);
/* Whether each function has rows of its own, as it does unless there is just one. */
bool triggers_name_rows(const struct triggers *triggers);

struct scope {
    enum target_kind target;
    unsigned levels;      /* Of -u and -k, or 0. Each measure has its own. */
    struct cpu_list cpus; /* Empty for all. */
    const char *cgroups;  /* As typed, or NULL. */
    bool pins_command;
    bool first_task_only;
    struct triggers triggers;
    const char *exec_pattern, *exec_exclusion; /* May be NULL. */
    bool has_markers;
    bool is_controlled, starts_disabled;
    uint64_t start_delay, timeout; /* Nanoseconds, or 0. */

    /* Release 1.0 saved only words: those that follow the levels, or NULL if it saved none. */
    bool is_unrecorded;
    const char *saved_words;
};

bool scope_picks_programs(const struct scope *scope);
/* Whether the counts are of only some stretches of a task's life. */
bool scope_is_confined(const struct scope *scope);
bool scope_has_calls(const struct scope *scope);

/* As "kernel level, in function work"; NULL for a file. */
const char *scope_words(struct arena *arena, const struct scope *scope);
/* The same, with all that scopes_agree looks at. */
const char *scope_full_words(struct arena *arena, const struct scope *scope);

/* The levels are left to the measures, and a timeout to how the runs ended. */
bool scopes_agree(const struct scope *a, const struct scope *b);

struct scope scope_copy(struct arena *arena, const struct scope *scope);
