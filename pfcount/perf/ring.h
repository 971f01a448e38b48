/* The ring buffer of a perf_event descriptor. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"

enum {
    RING_LARGEST_RECORD = 4096 + 128 /* A mapping, with its path. */
};

struct ring {
    struct perf_event_mmap_page *header;
    size_t size; /* Of the data. */
    bool overflowed;
};

/* `pages` is a power of two, and is halved if it must be. The kernel wakes `fd` at half full. */
bool ring_map(struct ring *ring, int fd, size_t pages, struct error *error);

/* Copies out the next record, cut to `size`; false if there is none. */
bool ring_next(struct ring *ring, void *record, size_t size);

/* For an event that writes backward: one page, in which new records take the place of old. */
void ring_map_latest(struct ring *ring, int fd);
/* Copies out what lies `age` bytes behind the newest record's start; false if nothing does. */
bool ring_latest(const struct ring *ring, size_t age, void *record, size_t size);

void ring_unmap(struct ring *ring);
