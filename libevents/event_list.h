/* The syntax of an event list: commas, groups and their modifiers. Names are not looked up. */
#pragma once

#include "base/error.h"

enum level {
    LEVEL_USER = 1 << 0,
    LEVEL_KERNEL = 1 << 1,
    LEVEL_HYPERVISOR = 1 << 2,
    LEVEL_ALL = LEVEL_USER | LEVEL_KERNEL | LEVEL_HYPERVISOR,
};

struct event_spec {
    const char *name;            /* As typed, without the group's braces and modifiers. */
    const char *group_modifiers; /* The "u" of {a,b}:u, or NULL. */
    const char *filter;          /* Of --filter, or NULL. */
    unsigned group;              /* 0 outside braces; otherwise unique within the list. */
    unsigned levels;             /* From -u, -k or --priv-levels; 0 if none. The name's own win. */
    size_t list;                 /* Which -e it came from. */
    bool optional;               /* A default event: left out where it cannot be counted. */
    bool is_hidden;              /* Only a metric wants it, and its rows are not shown. */
    bool is_spare;               /* That metric can do without. */
};

struct event_specs {
    struct event_spec *items;
    size_t count;
};

/* Appends the events of `text`, setting only their names and groups. */
bool event_list_parse(struct arena *arena, const char *text, struct event_specs *specs,
                      struct error *error);

/* As "uk"; NULL for none. */
const char *levels_letters(unsigned levels);
