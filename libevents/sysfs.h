/* PMU/TERMS/, encoded as the kernel describes the PMU in sysfs. */
#pragma once

#include "libevents/entry.h"
#include "libevents/query.h"

bool sysfs_claims(const char *name);
enum resolution sysfs_resolve(const struct query *query);

/* "msr/tsc/" for "tsc", or NULL if no PMU has such an event. */
const char *sysfs_spell_out(struct arena *arena, const char *name);

void sysfs_list(struct arena *arena, struct entries *entries);
/* Takes a name that has resolved. */
void sysfs_describe(struct arena *arena, const char *name, struct entries *entries);
