/* The modifiers that every kind of event takes: u, k, h, G and H. */
#pragma once

#include "libevents/event_list.h"

struct modifiers {
    unsigned levels;
    unsigned levels_off; /* By libpfm4's k=0. */
    bool guest, host;
};

/* Adds one word, such as "uk" or "k=1". Changes nothing and gives false if it is anything else. */
bool modifiers_parse(const char *word, struct modifiers *modifiers);

/* Explains that `word` is no modifier, and gives false. */
bool modifiers_refuse(const char *word, struct error *error);

/* Adds the modifiers in an event's name, and gives the name without them. */
const char *modifiers_strip(struct arena *arena, const char *name, struct modifiers *modifiers);
