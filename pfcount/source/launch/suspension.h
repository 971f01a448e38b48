/*
 * Ctrl-Z while tasks are followed. They get no signal while pfcount is stopped, so it stops only
 * once the command has.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct launcher;

/* A zeroed one leaves the signals alone. */
struct suspension {
    struct launcher *launcher;
    int signal; /* The one that has asked for it, or 0. */
    bool command_is_stopped;
    uint64_t asked, last_status; /* By clock_now. */
};

void suspension_begin(struct suspension *suspension, struct launcher *launcher);
void suspension_end(struct suspension *suspension);

/* False if the signal is not one of job control. */
bool suspension_take(struct suspension *suspension, int signal);
void suspension_see(struct suspension *suspension, bool is_command, int status);

/* When to call suspension_stop, in nanoseconds since `start`; or WAKE_NEVER. */
uint64_t suspension_due(const struct suspension *suspension, uint64_t start);
void suspension_stop(struct suspension *suspension);
