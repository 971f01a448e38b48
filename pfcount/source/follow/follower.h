/* Follows a command's threads, forks and execs with ptrace, and passes its own signals through. */
#pragma once

#include "pfcount/source/follow/escort.h"
#include "pfcount/source/follow/guard.h"

enum {
    TASK_BUCKETS = 1024
};

struct follower {
    const struct window_rules *rules;
    struct guard *guard;
    struct task *buckets[TASK_BUCKETS];
    size_t task_count;
    struct process *attached; /* A list, which holds only until the first wait. */
    bool command_started;
    bool releasing;
};

/* The caller has set `rules` and `guard`. The child has not reached its exec. */
bool follower_seize(struct follower *follower, pid_t child, struct error *error);

/* The same, for a running thread. True also if it has ended, or is followed already. */
bool follower_attach(struct follower *follower, pid_t process, pid_t thread,
                     const struct image *image, struct error *error);

/* Takes any wait status. True if it was a stop, which is no concern of the caller's. */
bool follower_handle(struct follower *follower, pid_t id, int status);

/* To be called a few times a second. */
void follower_tick(struct follower *follower);

/* Ends the counting, and lets go of the tasks that are still running. */
void follower_release(struct follower *follower);
