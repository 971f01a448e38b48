/*
 * One task's counters. They run all the time and are read at each trap, because enabling or
 * disabling another task's counter interrupts its CPU, and reading a stopped task's does not.
 */
#pragma once

#include "pfcount/source/follow/image.h"
#include "pfcount/source/live/roster.h"

/* A zeroed meter is closed. */
struct meter {
    struct meter_counter *counters;
    size_t count;
};

enum meter_scope {
    METER_ALL,
    METER_SYMBOLS, /* Only the mem:SYMBOL events. */
    METER_PLAIN,   /* All the others, from the task's exec on. */
};

struct meter_setup {
    const struct roster *roster;
    enum meter_scope scope;
    bool inherit;
    const struct landmarks *landmarks;
    const struct image *image; /* NULL for a trial, in which mem:SYMBOL watches address 0. */
};

/* Leaves out an event whose symbol is not loaded. */
bool meter_open(struct meter *meter, const struct meter_setup *setup, pid_t task,
                struct error *error);
void meter_close(struct meter *meter);

/* Adds what each event has counted since the last reading to `sums`, or drops it if that is NULL.
 */
bool meter_read(struct meter *meter, struct count *sums);
