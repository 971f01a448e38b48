/* Every named event within reach, for lists and suggestions. */
#pragma once

#include "libevents/table.h"

/* Where a name is looked for: the tables of its "pmu::", or of --pmu, or else all of this host. */
struct shelf {
    const char *name; /* Without "pmu::". */
    const char *pmu;  /* NULL for this host. */
    struct tables tables;
    const struct cpu_model *model; /* NULL for this host. */
    bool has_vendors;              /* The model's vendor's table is on it too. */
};

/* Gives false if "pmu::" is unknown. `model` is that of --pmu, or NULL. */
bool shelf_open(struct arena *arena, const struct cpu_model *model, const char *name,
                struct shelf *shelf, struct error *error);

struct entries catalog_list(struct arena *arena, const struct shelf *shelf);

/* The name in the shelf that is nearest to the shelf's own, or NULL if none is near. */
const char *catalog_nearest(struct arena *arena, const struct shelf *shelf);
