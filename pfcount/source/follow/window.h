/* Decides when a task is inside one function or stretch, and keeps traps where that changes. */
#pragma once

#include "pfcount/source/follow/escort.h"

enum phase {
    PHASE_WAITING,
    PHASE_COUNTING,
    PHASE_DONE,
};

struct window {
    struct escort *escort;
    size_t landmark; /* The one that opens it. */
    enum phase phase;
    struct frame frame;
    bool frame_inherited; /* From the parent, by a fork inside the function. */
    bool is_adopted;      /* By --function-children, for all its life. */
    /* Set at a hit, for the escort to book. */
    bool has_begun_call, was_late;
    struct account *account; /* NULL until it is first counted. */
    struct trap traps[MAX_ENTRIES];
};

/* `creator` is the same window of the task that made this one, or NULL. */
void window_begin(struct window *window, const struct window *creator);
void window_place_traps(struct window *window);
void window_take_hits(struct window *window, uint64_t pc);
void window_exec(struct window *window);
/* With `may_be_in_call`, a call under way is no flaw. */
void window_end(struct window *window, bool may_be_in_call);
