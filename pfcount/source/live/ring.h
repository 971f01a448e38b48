/* A perf_event ring buffer, owned by a dummy event. */
#pragma once

#include "pfcount/source/live/perf.h"

struct ring {
    int fd;
    struct perf_event_mmap_page *header;
    size_t size; /* Of the data. */
    bool overflowed;
};

/* Wakes its readers when a quarter full. `pages` is a power of two, and halved if it must be. */
bool ring_open(struct ring *ring, struct launcher *launcher, struct perf_event_attr attr,
               pid_t task, int cpu, size_t pages, struct error *error);

/* Copies out the next record, cut to `size`; false if there is none. */
bool ring_next(struct ring *ring, void *record, size_t size);

void ring_close(struct ring *ring);
