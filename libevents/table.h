/* A PMU's table of named events: one of libpfm4's, or a model's own. */
#pragma once

#include "libevents/entry.h"
#include "libevents/event.h"

struct table_reader {
    /* Both fill the index and the info, but for its masks and modifiers. */
    bool (*find)(struct arena *arena, const struct table *table, const char *name,
                 struct entry *entry);
    void (*list)(struct arena *arena, const struct table *table, struct entries *entries);
    void (*load_masks)(struct arena *arena, struct entry *entry);
    /* Gives the event and its attributes in their standard spelling, or NULL and a short cause. */
    const char *(*encode)(struct arena *arena, const struct entry *entry,
                          const struct event_choice *choice, unsigned levels,
                          struct encoding *encoding, struct error *error);
};

struct libpfm_pmu {
    const char *name;
    int id;
};

enum table_kind {
    TABLE_CORE,
    TABLE_UNCORE,
    TABLE_KERNEL, /* libpfm4's spellings of the generic and raw events. */
};

struct table {
    const char *name; /* "skl"; "snbep_unc_cbo" for all such boxes, or "snbep_unc_cbo3" for one. */
    const char *description;
    enum table_kind kind;
    const struct table_reader *reader;
    const struct cpu_model *model; /* Whose hooks apply. */
    unsigned counters, fixed_counters;
    /* libpfm4 has a PMU for each box. None for a model's own table. */
    struct libpfm_pmu *pmus;
    size_t pmu_count;
    bool is_one_box;
};

struct tables {
    struct table *items;
    size_t count;
};

/* Those of a model, or of this host for NULL, in the order in which names are looked for. */
struct tables tables_of(struct arena *arena, const struct cpu_model *model);

/* Those that "NAME::" selects: a model's, a PMU's, or a kind of box's. Empty if there are none. */
struct tables tables_named(struct arena *arena, const char *name, struct error *error);

/* Those of every CPU. */
struct tables tables_all(struct arena *arena);

/* NULL if they are all for the uncore. */
const struct table *tables_core(const struct tables *tables);

bool table_is_hosts(const struct table *table);

/* The name under which --pmu reaches it. */
const char *table_owner(const struct table *table);

/* Applies the model's account to an event that the reader has found, with its masks or without. */
void table_describe(struct arena *arena, struct entry *entry, bool with_masks);
