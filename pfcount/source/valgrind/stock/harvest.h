/*
 * The temporary folder of one run. Sums the profiles in it, and checks that every fork, exec and
 * exit has left one, so that no work is doubled or lost unmarked.
 */
#pragma once

#include <sys/types.h>

#include "base/numbering.h"
#include "pfcount/source/valgrind/log.h"
#include "pfcount/source/valgrind/stock/setup.h"

struct harvest {
    struct arena *arena;
    const struct setup *setup;
    struct notes *notes;
    const char *folder;
    int watch; /* Readable when harvest_catch_up has work to do; or -1. */

    uint64_t costs[COST_COUNT];
    size_t profiles;
    size_t processes;
    const char *flaw; /* A few words on why the sum is not the whole truth, or NULL. */
    struct valgrind_log log;
    struct numbering programs;
    bool has_requests; /* One of those may have told callgrind what to count. */

    size_t triggered[TRIGGER_COUNT];
    /* The processes whose next opening of their log is expected: at birth, or after an exec. */
    pid_t *starting;
    size_t starting_count;
};

bool harvest_start(struct harvest *harvest, struct arena *arena, const struct setup *setup,
                   struct notes *notes, struct error *error);

/* Takes the profiles written so far, which an exec in their process would soon overwrite. */
void harvest_catch_up(struct harvest *harvest);

/* Takes what is left once the command, whose pid this is, has ended, and removes the folder. */
void harvest_close(struct harvest *harvest, pid_t command, bool has_survivors);
