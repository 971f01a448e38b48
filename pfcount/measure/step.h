/* The one function that turns successive readings of a counter into events. */
#pragma once

#include <stdint.h>

enum step_kind {
    STEP_FORWARD,
    STEP_WRAP,
    STEP_ROLLBACK,
    /* A lower value that is a wrap of over half the range, or else a reset. */
    STEP_AMBIGUOUS,
};

struct step {
    enum step_kind kind;
    uint64_t events; /* Taken back for a rollback; otherwise gained, if it was no reset. */
};

/* `bits` is 1 to 64. Live totals are 64 bits wide, and the kernel has left them no rollbacks. */
struct step counter_step(uint64_t previous, uint64_t current, unsigned bits,
                         unsigned rollback_window);
