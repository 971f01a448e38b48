/* Where the landmarks are in one process, as it execs and loads libraries. */
#pragma once

#include <sys/types.h>

#include "pfcount/source/follow/landmark.h"

/* The ways into a function, or the one place of a variable. Empty until it is loaded. */
struct location {
    struct symbol entries[MAX_ENTRIES];
    uint64_t owners[MAX_ENTRIES]; /* The module of each. */
    size_t count;
    bool lasting; /* It was not loaded by dlopen, so it cannot be unloaded. */
    bool is_in_program;
};

struct image {
    /* The code that the loader runs after each change, for as long as that matters; else 0. */
    uint64_t loader_hook;
    uint64_t debug_slot;
    uint64_t stack_mark; /* Of one that was attached to: an exec changes it. */
    bool started;        /* The libraries that the program needs are loaded. */
    bool is_left_out;    /* By --exec-pattern. */
    uint64_t *modules;   /* Those that have been searched, by their dynamic sections, in order. */
    size_t module_count;
    struct location locations[]; /* One for each landmark. */
};

/* A copy of `parent`, which may be NULL. */
struct image *image_new(const struct landmarks *landmarks, const struct image *parent);
void image_clear(struct image *image, const struct landmarks *landmarks);
void image_free(struct image *image);

/* The name that the task's program was run by. */
const char *image_program_name(struct arena *arena, pid_t task);

/* For a process that is running, and need not be followed. */
bool image_attach(struct image *image, struct landmarks *landmarks, pid_t process,
                  struct error *error);

/* At the end: marks what has been loaded or unloaded since, unless the process has moved on. */
void image_check_attached(const struct image *image, struct landmarks *landmarks, pid_t process);

/* Gives a symbol's event its address and length; false if it has none. */
bool image_aim(const struct image *image, const struct landmarks *landmarks,
               const struct event *event, struct encoding *encoding);
/* The whole variable, or as much of its start as one debug register can watch. */
uint64_t watched_length(const struct symbol *variable);

/* For a task that is stopped after an exec, and an image that is clear. */
bool image_load(struct image *image, struct landmarks *landmarks, pid_t task, struct error *error);

/* Likewise: whether that exec has cost the task its counters, as a setuid one does. */
bool image_is_privileged(pid_t task);

/* For a task that is stopped at the loader's hook. True if a landmark has come, gone or moved. */
bool image_refresh(struct image *image, struct landmarks *landmarks, pid_t task);

/* For the last task of a process, at its exit: marks what had a copy that nothing watched. */
void image_check_copies(struct image *image, struct landmarks *landmarks, pid_t task);
