/* Where the landmarks are in one process, as it execs and loads libraries. */
#pragma once

#include <sys/types.h>

#include "pfcount/source/follow/landmark.h"

/* The ways into a function, or the one place of a variable. Empty until it is loaded. */
struct location {
    struct symbol entries[MAX_ENTRIES];
    size_t count;
    bool lasting; /* It was not loaded by dlopen, so it cannot be unloaded. */
};

struct image {
    /* The code that the loader runs after each change, for as long as that matters; else 0. */
    uint64_t loader_hook;
    uint64_t debug_slot;
    bool started;                /* The libraries that the program needs are loaded. */
    struct location locations[]; /* One for each landmark. */
};

/* A copy of `parent`, which may be NULL. Release it with free. */
struct image *image_new(const struct landmarks *landmarks, const struct image *parent);

/* For a task that is stopped after an exec. */
bool image_load(struct image *image, struct landmarks *landmarks, pid_t task, struct error *error);

/* Likewise: whether that exec has cost the task its counters, as a setuid one does. */
bool image_is_privileged(pid_t task);

/* For a task that is stopped at the loader's hook. True if a landmark has come, gone or moved. */
bool image_refresh(struct image *image, struct landmarks *landmarks, pid_t task);
