/*
 * A hardware breakpoint that stops one task, which must be followed. It is a perf event, so it dies
 * with pfcount, as one set through ptrace would not. It stops the task with SIGSTOP, because the
 * kernel would unblock a SIGTRAP and reset its handler.
 */
#pragma once

#include <signal.h>

#include "base/error.h"
#include "pfcount/perf/ring.h"
#include "pfcount/source/follow/machine.h"

#define TRAP_SLOT_REMEDY                                                                           \
    "count fewer functions or mem: events, or use --split runs; with --function or a trigger, "    \
    "each trap takes a slot too"

/* A zeroed trap is closed. */
struct trap {
    struct ring ring;
    int fd;
    struct spot spot;
    bool armed;
};

/* Opens the trap, or moves it. */
bool trap_arm(struct trap *trap, pid_t task, struct spot spot, struct error *error);
/* Keeps its debug register. */
void trap_disarm(struct trap *trap);
void trap_close(struct trap *trap);

/* Takes the hits since the last call. Gives their number, and the first of them in `first`. */
size_t trap_take_hits(struct trap *trap, struct hit *first);

/* Whether a trap sent this signal, and not the program or the user. */
bool trap_sent(const siginfo_t *signal);
