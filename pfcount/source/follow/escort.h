/*
 * Goes with one followed task, and counts it for each window that is open. Its meter runs all the
 * time and is read at each trap, because enabling or disabling another task's counter interrupts
 * its CPU, and reading a stopped task's does not.
 */
#pragma once

#include "pfcount/source/follow/image.h"
#include "pfcount/source/follow/rules.h"
#include "pfcount/source/follow/stack.h"
#include "pfcount/source/follow/trap.h"

struct escort {
    const struct window_rules *rules;
    pid_t process, task;
    struct image *image; /* Of the process. */
    struct own_stack stack;
    struct window *windows;
    struct account **accounts; /* Room for one of each. */
    struct meter meter;
    struct trap loader_trap;
};

/* For a new task, with the members up to `image` set. `creator` is NULL unless it was followed. */
void escort_begin(struct escort *escort, const struct escort *creator);
/* For one that was running already, once it has begun. */
void escort_attach(struct escort *escort);
void escort_exec(struct escort *escort, bool is_first);

/* Acts on the traps that have fired, at any stop. True if the process's image has changed. */
bool escort_stopped(struct escort *escort, uint64_t pc);
/* Follows such a change. The task may be running. */
void escort_follow(struct escort *escort);

/* `goes_on` if the task is let go. It may be called again. */
void escort_end(struct escort *escort, bool goes_on);

/* For window.c: a trap or counter could not be set up. `account` may be NULL. */
void escort_fail(const struct escort *escort, struct account *account, const struct error *error);
