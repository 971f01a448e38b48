/* A progress bar with the time left, on stderr and only if that is a terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zeroed, it is ready. Nothing is drawn for work that is soon over. */
struct progress {
    uint64_t started;
    uint64_t last_drawn;
    bool is_hidden;
    bool is_on_screen;
};

/* `total` is 0 where it is not known. `unit` names what is counted. */
void progress_show(struct progress *progress, uint64_t done, uint64_t total, const char *unit);
void progress_clear(struct progress *progress);
