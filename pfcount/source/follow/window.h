/*
 * Decides, for one task, when it is counted, and keeps its traps where that will next change. Its
 * meter runs all the time and is read at each trap, because enabling or disabling another task's
 * counter interrupts its CPU, and reading a stopped task's does not.
 */
#pragma once

#include "pfcount/perf/meter.h"
#include "pfcount/source/follow/image.h"
#include "pfcount/source/follow/trap.h"
#include "pfcount/source/source.h"

/* What all the tasks of a run share. */
struct window_rules {
    const struct source *source;
    struct landmarks *landmarks;
    struct ledger *ledger;
    /* PART_SYMBOLS where the other events are inherited, as in a count that follows no task. */
    enum plan_part part;
    bool has_inherited_counters;
};

enum phase {
    PHASE_WAITING,
    PHASE_COUNTING,
    PHASE_DONE,
};

struct window {
    const struct window_rules *rules;
    pid_t process, task;
    struct image *image; /* Of the process. */
    enum phase phase;
    struct frame frame;
    bool frame_inherited; /* From the parent, by a fork inside the function. */
    struct account *account;
    struct meter meter;
    struct trap traps[MAX_ENTRIES];
    struct trap loader_trap;
};

/* For a new task, with the members up to `image` set. `creator` is NULL for the first. */
void window_begin(struct window *window, const struct window *creator);
void window_exec(struct window *window, bool is_first);

/* Acts on the traps that have fired, at any stop. True if the process's image has changed. */
bool window_stopped(struct window *window, uint64_t pc);
/* Follows such a change. The task may be running. */
void window_follow(struct window *window);

void window_end(struct window *window);

/* After a run: notes the landmarks that it missed, and fails if a trigger was in no file at all. */
bool window_check_landmarks(const struct window_rules *rules, const struct outcome *outcome,
                            struct error *error);
