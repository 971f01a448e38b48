/* Whose work is counted, and which part of it. Counts of different scopes are not alike. */
#pragma once

#include <stdint.h>

#include "base/cpu_list.h"

enum target_kind {
    TARGET_COMMAND,
    TARGET_CPUS,
    TARGET_PROCESSES,
    TARGET_FILE, /* A log or a trace. */
};

extern const char *const target_names[TARGET_FILE + 1];

/* Each is a symbol or an address, or NULL. */
struct triggers {
    const char *function;
    const char *start, *stop;
    bool repeat;
};

bool triggers_any(const struct triggers *triggers);
/* What begins the counting, whose passes are the measure `calls`; or NULL. */
const char *triggers_entry(const struct triggers *triggers);

struct scope {
    enum target_kind target;
    unsigned levels;      /* Of -u and -k, or 0. Each measure has its own. */
    struct cpu_list cpus; /* Empty for all. */
    bool pins_command;
    bool first_task_only;
    struct triggers triggers;
    uint64_t start_delay, timeout; /* Nanoseconds, or 0. */

    /* Release 1.0 saved only words: those that follow the levels, or NULL if it saved none. */
    bool is_unrecorded;
    const char *saved_words;
};

/* As "kernel level, in function work"; NULL for a file. */
const char *scope_words(struct arena *arena, const struct scope *scope);
/* The same, with all that scopes_agree looks at. */
const char *scope_full_words(struct arena *arena, const struct scope *scope);

/* The levels are left to the measures, and a timeout to how the runs ended. */
bool scopes_agree(const struct scope *a, const struct scope *b);

struct scope scope_copy(struct arena *arena, const struct scope *scope);
