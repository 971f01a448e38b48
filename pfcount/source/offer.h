/* For a source that has a fixed list of events: matches the selection against that list. */
#pragma once

#include "pfcount/source/source.h"

#define NOT_OFFERED SIZE_MAX

struct offer {
    const char *giver; /* For messages, as "the log". */
    const char *const *names;
    size_t count;
    size_t default_count; /* An empty selection gets this many, from the first on. */
    unsigned levels;      /* The privilege levels that the counts cover; 0 if that is unknown. */
    /* May replace the error for an event that is not on the list. May be NULL. */
    void (*explain_absence)(const char *name, struct error *error);
};

/*
 * Fills source->measures, and gives for each its index in offer->names, or NOT_OFFERED where
 * --skip-missing passed it over. NULL on an error.
 */
size_t *offer_select(struct source *source, const struct offer *offer, struct error *error);

/* The measure of one of its events, by its own name. */
struct measure offer_measure(struct arena *arena, const struct offer *offer, size_t index);
