/* The modifiers that every kind of event takes: u, k, h, G and H, and perf's other letters. */
#pragma once

#include "libevents/event_list.h"

struct modifiers {
    unsigned levels;
    unsigned levels_off; /* By libpfm4's k=0. */
    bool guest, host;
    bool pinned, exclusive, weak, leaves_out_idle;
    bool wants_latency;
};

/* Adds one word, such as "uk" or "k=1". Changes nothing and gives false if it is anything else. */
bool modifiers_parse(const char *word, struct modifiers *modifiers);

/* Explains that `word` is no modifier, and gives false. */
bool modifiers_refuse(const char *word, struct error *error);

/*
 * Adds the modifiers in an event's name, and gives the name without them. After a name that may be
 * libpfm4's, a word with perf's other letters stays: S, I and e are also unit masks and modifiers.
 */
const char *modifiers_strip(struct arena *arena, const char *name, struct modifiers *modifiers);

/* Takes such a word off the end, once it has turned out to be none of those. NULL if there is none.
 */
const char *modifiers_strip_last(struct arena *arena, const char *name,
                                 struct modifiers *modifiers);

/* The slashes around a name's terms; the second is NULL if it is missing. False if it has none. */
bool terms_span(const char *name, const char **open, const char **close);
