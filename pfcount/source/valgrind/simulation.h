/* The state of valgrind_source, and what one run under either kind of tool gives. */
#pragma once

#include "pfcount/source/control/phases.h"
#include "pfcount/source/follow/landmark.h"
#include "pfcount/source/source.h"
#include "simulator/board.h"

struct simulation {
    unsigned *costs_of; /* For each event: those that it is the sum of; 0 if it is missing. */
    size_t event_count;
    unsigned costs; /* All of them. Bit N is for enum cost N. */
    struct landmarks landmarks;
    bool by_function;
    const char *program; /* The tool, or Valgrind's launcher. */
    char **environment;
    struct phases *phases; /* Of the run in hand, or NULL. */
};

struct spending {
    struct point point;
    uint64_t costs[COST_COUNT];
    const char *flaw;  /* Why they are partial, or NULL. */
    const char *doubt; /* Why they are only approximate, or NULL. */
};

struct bill {
    struct arena *arena;
    struct spending *items;
    size_t count;
    size_t processes;       /* That started. */
    bool lacks_counts;      /* Not one of them left any. */
    const char *absence;    /* Why nothing was counted although they did, or NULL. */
    const char *flaw;       /* Of every item. */
    const char *doubt;      /* Why they are only approximate, or NULL. */
    const char *caveat;     /* A small error that is always the same. */
    unsigned unknown_costs; /* Those whose symbol was never found. */
    bool saw_threads;
};

/* Adds a reading for each item and event. */
void bill_read(const struct bill *bill, const struct simulation *simulation, struct batch *batch);
