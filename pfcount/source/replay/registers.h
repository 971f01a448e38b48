/* From successive dumps of a CPU's counter registers to totals. */
#pragma once

#include "base/notes.h"
#include "pfcount/source/replay/cell.h"

struct log_counter {
    const char *name;
    bool wanted; /* The others only help to tell what caused an interrupt. */
    bool in_dump;
    uint64_t dumped;

    bool started, stepped;
    uint64_t previous;
    uint64_t gained, cancelled;
    uint64_t wraps, assumed_wraps, rollbacks;
    uint64_t overflows, rolled_back_overflows;
    /* Whether the first dump, or the last that was read, lacks it. */
    bool starts_late, ends_early;
};

struct registers {
    unsigned bits;
    unsigned rollback_window;
    bool assume_wraps;
    struct log_counter *counters;
    size_t count;

    uint64_t dumps;
    uint64_t overflows, rolled_back_overflows, spurious_interrupts;
};

/* Takes the dump in the counters' `in_dump` and `dumped`. On an error `culprit` is the counter. */
bool registers_take_dump(struct registers *registers, enum dump_kind kind, size_t *culprit,
                         struct error *error);

/* 0 if more was cancelled than gained, as when a log begins with a rollback. */
uint64_t counter_total(const struct log_counter *counter);

/* Says what was corrected, and what caused the interrupts. */
void registers_explain(const struct registers *registers, struct notes *notes);
