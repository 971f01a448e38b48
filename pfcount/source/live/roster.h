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

/* entries[i], events.items[i] and the source's measure i describe the same event. */
struct roster {
    struct events events;
    struct roster_entry *entries;
    size_t named_count;        /* The plan's own copies and leaders come after these. */
    bool has_room;             /* For those. */
    const char *foreign_model; /* The other CPU that a plan is for, or NULL. */
};

/* Fills a zeroed roster and the source's measures, or refuses an event that cannot be counted. */
bool roster_make(struct source *source, struct roster *roster, struct error *error);

/* Gives the plan's own events their entries and measures, and adds that of the calls. */
void roster_finish(struct source *source, struct roster *roster);
void roster_close(struct roster *roster);
