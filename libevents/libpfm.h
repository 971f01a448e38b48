/* libpfm4's PMUs as tables. The library is started on first use. */
#pragma once

#include "libevents/table.h"

/* All that this build of libpfm4 has, with the boxes of one kind as one table. */
const struct tables *libpfm_tables(void);

struct table libpfm_one_box(const struct table *table, size_t index);

/* Whether libpfm4 finds the PMU on this host. */
bool libpfm_is_present(const struct table *table);

/* Whether the table only repeats what a better one for the same host has. */
bool libpfm_is_fallback(const struct table *table);

/* How the names of the uncore PMUs that go with a core PMU begin. */
const char *libpfm_uncore_prefix(struct arena *arena, const char *core);

/* The sysfs device of an uncore PMU: "uncore_cbox_3" for "snbep_unc_cbo3". */
const char *libpfm_device(struct arena *arena, const char *pmu);

extern const struct table_reader libpfm_reader;
