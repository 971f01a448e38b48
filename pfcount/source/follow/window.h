/* Decides, for one task, when it is counted, and keeps its traps where that will next change. */
#pragma once

#include "pfcount/source/follow/trap.h"
#include "pfcount/source/function/ledger.h"

/* What all the tasks of a run share. */
struct region_rules {
    const struct request *request;
    struct landmarks *landmarks;
    struct ledger *ledger;
};

enum phase {
    PHASE_WAITING,
    PHASE_COUNTING,
    PHASE_DONE,
};

struct region {
    const struct region_rules *rules;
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
void region_begin(struct region *region, const struct region *creator);
void region_exec(struct region *region, bool is_first);

/* Acts on the traps that have fired, at any stop. True if the process's image has changed. */
bool region_stopped(struct region *region, uint64_t pc);
/* Follows such a change. The task may be running. */
void region_follow(struct region *region);

/* Brings the account up to date. The task may be running. */
void region_settle(struct region *region);

void region_end(struct region *region);
