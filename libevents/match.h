/* Finds a name in tables, however it is spelt, and encodes it with what follows the name. */
#pragma once

#include "libevents/table.h"

struct match {
    struct entry entry; /* As its reader gave it: see table_describe. */
    struct event_choice choice;
};

struct matches {
    struct match *items;
    size_t count;
};

/* Takes EVENT, EVENT:MASK:c=1, EVENT.MASK and EVENT_MASK. Gives at most one match for a table. */
struct matches matches_find(struct arena *arena, const struct tables *tables, const char *text);

/* The match that EVENT_MASK would be if the event had that mask. */
bool match_find_prefix(struct arena *arena, const struct tables *tables, const char *text,
                       struct match *match);

/* Splits the text at its colons and dots. */
struct event_choice choice_parse(struct arena *arena, const char *text);

struct encoded {
    struct encoding encoding; /* For an uncore event, the configs alone. */
    const char *spelling;     /* With its default masks, without its PMU. */
    struct notes notes;
};

/* A failure lists the unit masks to choose from. */
bool match_encode(struct arena *arena, const struct match *match, unsigned levels,
                  struct encoded *encoded, struct error *error);

/* Whether the event has every unit mask and modifier named, even if they do not encode together. */
bool match_check(struct arena *arena, const struct match *match, struct error *error);

/* The models that the matches belong to, as "skl, skx". */
const char *matches_owners(struct arena *arena, const struct matches *matches);
