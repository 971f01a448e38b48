/*
 * Starts commands so that they cannot tell: the same environment, descriptors, signal state and
 * limits as pfcount was given. Passes signals on, and waits.
 */
#pragma once

#include <poll.h>

#include "base/notes.h"
#include "pfcount/job/job.h"
#include "pfcount/measure/outcome.h"

struct launcher;

/* One per process, made while that is still small. From here on SIGINT, SIGQUIT, SIGTERM and SIGHUP
 * wait for child_wait. */
struct launcher *launcher_new(struct arena *arena, const struct job *job, struct error *error);
/* The job or part whose commands come next, and where to say things of them. */
void launcher_turn_to(struct launcher *launcher, const struct job *job, struct notes *notes);
void launcher_close(struct launcher *launcher);

/* The signal that has asked pfcount to stop, during a run or since; or 0. */
int launcher_interrupted(struct launcher *launcher);

/* The file that exec would run for `name`; or NULL, with the outcome of a failed start. */
const char *program_find(struct arena *arena, const char *name, struct outcome *outcome,
                         struct error *error);

struct child {
    struct launcher *launcher;
    const char *name;
    const char *program; /* The file that `name` stands for. */
    pid_t pid;           /* 0 to wait, without a command, for a signal, the timeout or a hook. */
    int gate;
    uint64_t started; /* By clock_now, at the release. */
};

/* Forks a child that holds still before its exec. Follow with child_wait or child_cancel. */
bool child_start(struct launcher *launcher, const char *const *argv, struct child *child,
                 struct error *error);
/* The same, for one of the job's cases as it stands. */
bool child_start_case(struct launcher *launcher, const struct command *command, bool is_followed,
                      struct child *child, struct error *error);
void child_cancel(struct child *child);

/* Work to do while waiting. Every member may be 0. */
struct wait_hooks {
    void *context;
    bool after_exec; /* Hold the first `wake` back until the child's exec is done. */
    const struct pollfd *fds;
    size_t fd_count;
    const struct pollfd *channel; /* One more. */
    /*
     * Called at the start, and then when a descriptor is ready or the time that it returned has
     * come. Times are nanoseconds since the release. It may return WAKE_NEVER or WAIT_DONE.
     */
    uint64_t (*wake)(void *context, uint64_t elapsed);
    /* Sees each wait status first, those of followed tasks too; true if it has dealt with it. */
    bool (*task_changed)(void *context, pid_t task, int status);
    const size_t *followed; /* The number of those tasks. */
};
#define WAKE_NEVER UINT64_MAX
#define WAIT_DONE (UINT64_MAX - 1)

/* Releases the child and waits for it, obeying --wait-all and --session-timeout. */
bool child_wait(struct child *child, const struct wait_hooks *hooks, struct outcome *outcome,
                struct error *error);

/* Says that a followed task is about to stop. */
void launcher_expect(struct launcher *launcher, pid_t task);

enum hook {
    HOOK_SETUP,
    HOOK_PREPARE,
    HOOK_CLEANUP, /* It runs even after pfcount was told to stop. */
};

/* Runs the command's line, if it has one, with none of the input that is kept for the runs. */
bool launcher_hook(struct launcher *launcher, enum hook hook, const struct command *command,
                   struct outcome *outcome, struct error *error);
