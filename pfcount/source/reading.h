/* What every source delivers. Everything after this point is shared by all sources. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

/* From strongest to weakest. The last three have no value. */
enum quality {
    QUALITY_EXACT,
    QUALITY_SCALED,
    QUALITY_EXTRAPOLATED,
    QUALITY_SIMULATED,
    QUALITY_APPROXIMATE,
    QUALITY_PARTIAL,
    QUALITY_NOT_COUNTED,
    QUALITY_UNSUPPORTED,
    QUALITY_DENIED,
};

const char *quality_name(enum quality quality);
enum quality quality_weaker(enum quality a, enum quality b);
bool quality_has_value(enum quality quality);

/* One thing that a source measures. */
struct quantity {
    const char *name;    /* As typed. */
    const char *unit;    /* NULL for a plain count. */
    double scale;        /* Units per count; 0 stands for 1. */
    const char *remark;  /* Said beside each of its rows, as "system-wide"; or NULL. */
    bool hidden;         /* An input for metrics and comparisons, with no row of its own. */
    bool may_be_missing; /* A default event, or passed over by --skip-missing. */
};

struct quantities {
    struct quantity *items;
    size_t count;
};

/* The value, time enabled and time running travel together. */
struct count {
    uint64_t raw;
    /* Nanoseconds. Both are 0 where time plays no part, and where the target never ran. */
    uint64_t enabled;
    uint64_t running;
};

#define NO_PLACE SIZE_MAX

/* Readings of the same quantity and place are scaled one by one, then summed. */
struct reading {
    size_t quantity;
    size_t place; /* Index into the batch's places, or NO_PLACE. */
    struct count count;
    /* Never SCALED or EXTRAPOLATED: the times and boxes tell that. */
    enum quality quality;
    const char *reason; /* A few words on why it is not exact, or NULL. */
    /* For one uncore box of a socket: how many it has, and on how many this event was counted. */
    unsigned boxes_present;
    unsigned boxes_used;
};

/* The readings of one run, or of one interval. A quantity may be absent from some places. */
struct batch {
    struct arena *arena;
    struct reading *readings;
    size_t reading_count;
    const char **places; /* As "CPU0". */
    size_t place_count;
};

/* Adds an exact reading of 0 with no place, for the caller to fill in. */
struct reading *batch_add(struct batch *batch, size_t quantity);
/* Lowers the quality, with this reason, unless it is as weak already. */
void reading_weaken(struct reading *reading, enum quality quality, const char *reason);
size_t batch_add_place(struct batch *batch, const char *format, ...) PRINTF_LIKE(2, 3);

#define SURVIVOR_REASON "a descendant outlived the command"

/* How a command ended, and what it used. */
struct outcome {
    int exit_status;    /* As a shell gives it: 128+N for signal N; 0 after --session-timeout. */
    bool not_started;   /* exec failed, and exit_status is 126 or 127. */
    int interrupted_by; /* The signal that pfcount itself was sent, or 0. */
    bool timed_out;
    size_t survivors; /* Descendants still running when the command ended. */
    uint64_t real_time, user_time, system_time; /* Nanoseconds. */
    uint64_t max_rss;                           /* Bytes. */
    uint64_t minor_faults, major_faults, context_switches;
};

/* Whether no further run should follow: the command failed, or pfcount was told to stop. */
bool outcome_ends_runs(const struct outcome *outcome);
