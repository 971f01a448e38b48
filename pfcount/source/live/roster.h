/* The events of a live count: resolved, tried on this host, and with a fate for those it lacks. */
#pragma once

#include "libevents/event.h"
#include "pfcount/source/source.h"

enum method {
    METHOD_COUNTER, /* Through perf_event. */
    METHOD_USAGE,   /* From the outcome: a tool event, or the stand-in for a denied counter. */
    METHOD_NONE,    /* Passed over by --skip-missing. */
};

struct roster_entry {
    enum method method;
    enum quality quality; /* The best that its readings can be. */
    const char *reason;
    /* The probe, if it is worth keeping open until the end; otherwise -1. */
    int held_fd;
};

/* entries[i], events.items[i] and source->quantities.items[i] describe the same event. */
struct roster {
    struct events events;
    struct roster_entry *entries;
};

/* Fills a zeroed roster and source->quantities, or refuses an event that cannot be counted. */
bool roster_make(struct source *source, struct roster *roster, struct error *error);

/* Adds a reading for each entry that is not METHOD_COUNTER. */
void roster_read_usage(const struct roster *roster, const struct outcome *outcome,
                       struct batch *batch);
/* Adds a reading for duration_time, the only one of those that an interval has. */
void roster_read_duration(const struct roster *roster, uint64_t duration, struct batch *batch);

void roster_close(struct roster *roster);
