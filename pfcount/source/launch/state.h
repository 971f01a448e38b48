/* What starting a command and waiting for it share. */
#pragma once

#include <signal.h>

#include "pfcount/source/launch/birth.h"
#include "pfcount/source/launch/family.h"
#include "pfcount/source/launch/input.h"
#include "pfcount/source/launch/launcher.h"
#include "pfcount/source/launch/stub.h"

enum {
    EXPECTED_TASKS = 6
};

struct launcher {
    struct arena *arena;
    const struct job *job;
    struct notes *notes;

    /* As pfcount was given them, for the command to get back. */
    sigset_t given_mask;
    struct sigaction given_child_action;

    sigset_t awaited;
    int signal_fd; /* Opened once there is another descriptor to wait for. */
    int interrupted_by;
    bool in_hook;
    int drain[2]; /* The pipe of --no-cmd-output=pipe, or -1. */

    const char *found_name; /* The last answer of program_locate, which repeats need again. */
    const char *found_program;
    int obstacle;
    pid_t expected[EXPECTED_TASKS]; /* The latest first. */
    struct birth birth;
    struct family family;
    struct input input;
    struct stub stub;
};

/* The file to run; or NULL, with the errno that an exec should give. */
const char *program_locate(struct arena *arena, const char *name, int *obstacle);

/* Fills in the outcome and the error of an exec that fails with `error_number`. */
bool program_cannot_run(const char *name, int error_number, struct outcome *outcome,
                        struct error *error);

bool job_has_part(const struct job *job, bool (*holds)(const struct job *));

/* Blocks the awaited signals, and keeps the state that the command must get back. */
void launcher_take_signals(struct launcher *launcher);
/* A blocked signal is queued even if it is ignored, as under nohup. */
bool launcher_heeds(const struct launcher *launcher, int signal_number);
bool signal_asks_to_stop(int signal_number);
/* A key on the terminal reaches the whole process group. */
bool signal_is_from_keyboard(const siginfo_t *signal);
