/*
 * A plan, opened on one target. Every count of perf_event comes through a meter, and is credited
 * to the accounts that the meter is at. None is reused: an old one may follow an old survivor.
 */
#pragma once

#include "pfcount/perf/ledger.h"
#include "pfcount/perf/perf.h"

/* The groups that need a symbol's address can be opened only on a task that has loaded it. */
enum plan_part {
    PART_ALL,
    PART_PLAIN,
    PART_SYMBOLS,
    PART_CLOCK, /* None of the plan: the meter only keeps time. */
};

struct target {
    pid_t task;           /* -1 for a whole CPU. */
    int cpu;              /* -1 for a task on any. */
    const int *cgroup_fd; /* The only cgroup that counts on that CPU; or NULL. */
    bool needs_clock;
    bool inherits;
    bool starts_at_exec;
    bool reports_exits; /* Each counter writes a record when a task ends. */
    bool uncore_only;
    enum plan_part part;
    /* Gives a symbol's event its address in the task; false if it has none. May be NULL. */
    bool (*locate)(const void *context, const struct event *event, struct encoding *encoding);
    const void *context;
};

/* Some adjacent counters, whose running times together are a task's time on their CPUs. */
struct clocks {
    size_t first, count;
};

/* Watches the CPUs that lack a slot's event. */
struct lookout {
    size_t slot;
    struct clocks clocks;
};

struct counter {
    const struct event *event; /* &dummy_event for a clock. */
    struct encoding encoding;
    const struct plan_group *group; /* NULL for a clock. */
    size_t slot;
    int fd;
    int cpu, leader_fd; /* As it was opened; either may be -1. */
    bool leads;
    bool borrows; /* Its descriptor is an earlier breakpoint's, pointed here for its turns. */
    bool shares;  /* It borrows or lends. */
    /* Where the kernel's time enabled is not the time to scale to: the clocks that give it. */
    struct clocks clocks;
    struct count last_read;
    struct count total;
};

/* A zeroed meter is closed. An open one must not move. */
struct meter {
    struct ledger *ledger;
    struct meter *next, **link_to_here;
    struct target target;
    struct accounts accounts; /* None while its counts are dropped. */
    struct account *only_account;
    struct arena arena;
    struct counter *counters;
    size_t count;
    struct lookout *lookouts;
    size_t lookout_count;
    /* How long it took to switch the counters on, and to read them; their times differ by that. */
    uint64_t start_lag, read_lag;
    struct count *totals;   /* For each counter. */
    struct count *sums;     /* For each slot. */
    struct count *credited; /* For each slot: its sum at the last reading. */
    int open_errno;         /* Of the last open that failed. */
};

/* On failure nothing is left open. */
bool meter_open(struct meter *meter, struct ledger *ledger, struct target target,
                struct account *account, struct error *error);
void meter_close(struct meter *meter);

/* Puts it at this one account, or with NULL at none. */
void meter_move(struct meter *meter, struct account *account);

/* Credits its accounts with what it has counted since the last reading. */
bool meter_read(struct meter *meter, struct error *error);
/* The same for each of the ledger's meters that is at an account. */
bool meters_read(struct ledger *ledger, struct error *error);

/* Credits an account with a part of what the meter has counted: one count for each counter. */
void meter_share(struct meter *meter, const struct count *counts, struct account *account);

/* How long its tasks had run by the last reading, while they had its counters. */
uint64_t meter_time(const struct meter *meter);

/* For turns.c. */
struct perf_event_attr counter_attr(const struct meter *meter, const struct counter *counter);
bool counter_control(const struct counter *counter, unsigned long action, void *argument,
                     struct error *error);
bool counter_is_rotated(const struct counter *counter);
bool counter_has_turn(const struct meter *meter, const struct counter *counter);
/* Adds to `total` what was counted since the last reading. */
bool counter_update(struct counter *counter, struct error *error);
