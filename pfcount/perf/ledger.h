/* What one run of a plan has counted so far, at each point, and what is known against it. */
#pragma once

#include "pfcount/measure/reading.h"
#include "pfcount/plan/plan.h"

/* An account has a slot for each event, and for each box of an uncore one. */
struct slot {
    struct count count;
    struct count reported; /* By the intervals so far. */
    bool is_counted;       /* Otherwise the event has no reading at this point. */
    bool has_strayed;      /* The target ran on cores that lack the event. */
};

struct account {
    struct point point;
    bool is_of_tasks; /* Rather than of a whole CPU. */
    struct slot *slots;
    struct slot calls;
    size_t landmark;   /* The one that starts its counting. */
    uint64_t stops;    /* Of a followed task. Each is a context switch of pfcount's making. */
    bool ended;        /* Its task has. */
    bool failed;       /* A trap or counter could not be set up, so 0 would mean nothing. */
    bool late;         /* A task ran on for a moment after a trap fired. */
    const char *flaw;  /* Why the counts are partial, or NULL. */
    const char *doubt; /* Why they are only approximate, or NULL. */
};

struct accounts {
    struct account **items;
    size_t count;
};

struct ledger {
    struct arena *arena;
    struct notes *notes;
    const struct events *events; /* Those of the plan are among them. */
    const struct plan *plan;
    size_t run; /* The set that --split runs has come to. */

    size_t turn;
    size_t *first_slots; /* For each event, and then the number of slots. */
    /* For tasks without rows of their own. Its flaws are those of every task. */
    struct account *total;
    struct accounts accounts; /* All the others. */
    struct meter *meters;     /* Those that are open. */
};

/* The caller has set the members up to `run`. */
void ledger_open(struct ledger *ledger);

struct account *ledger_add_task(struct ledger *ledger, struct point point);
struct account *ledger_add_cpu(struct ledger *ledger, struct point point);

size_t ledger_event_index(const struct ledger *ledger, const struct event *event);
size_t ledger_slot_count(const struct ledger *ledger);

/* Makes the account's counts partial, or all tasks' if it is the total, and adds a note. */
void ledger_fail(struct ledger *ledger, struct account *account, const struct error *error);

/* Forgets all counts so far. PERF_EVENT_IOC_RESET would keep those of children that have ended. */
void ledger_restart(struct ledger *ledger);
