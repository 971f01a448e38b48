/* What a run has counted so far, in total or for each task, and how far to trust it. */
#pragma once

#include "pfcount/source/function/meter.h"

struct account {
    const char *place; /* NULL for the total. */
    /* One for each event, and then the calls. */
    struct count *counts;
    struct count *reported; /* By the intervals so far. */
    uint64_t stops;         /* Of a counted task. Each is a context switch of pfcount's making. */
    bool ended;
    bool failed;      /* A trap or counter could not be set up, so 0 would mean nothing. */
    bool late;        /* A task ran on for a moment after a trap fired. */
    const char *flaw; /* Why the counts are partial, or NULL. */
};

struct accounts {
    struct account **items;
    size_t count;
};

struct ledger {
    struct arena *arena;
    const struct roster *roster;
    const struct landmarks *landmarks;
    struct notes *notes;
    bool triggered; /* Counting starts or stops at traps. */
    bool per_task;
    struct account total;
    struct accounts tasks;
    struct accounts current; /* Those that had not ended by the last interval. */
};

/* The caller has set the members up to `per_task`. */
void ledger_open(struct ledger *ledger);
/* Whether each task has counters of its own for every event. */
bool ledger_meters_tasks(const struct ledger *ledger);
struct account *ledger_add_task(struct ledger *ledger, const char *place);
void ledger_add_call(const struct ledger *ledger, struct account *account);
/* Credits the account with what the meter has counted since its last reading; NULL drops that. */
void ledger_read(struct ledger *ledger, struct meter *meter, struct account *account);

/* Makes the account's counts partial, or all if it is the total, and says why in a note. */
void ledger_fail(struct ledger *ledger, struct account *account, const struct error *error);

/* Adds the readings since the last interval, or those of the whole run. */
void ledger_report_interval(struct ledger *ledger, struct batch *batch);
void ledger_report_run(struct ledger *ledger, struct batch *batch);
