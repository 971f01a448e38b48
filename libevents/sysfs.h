/* PMU/TERMS/, encoded as the kernel describes the PMU in sysfs. */
#pragma once

#include "libevents/entry.h"
#include "libevents/pmu_view.h"
#include "libevents/query.h"

bool sysfs_claims(const char *name);
enum resolution sysfs_resolve(const struct query *query);

/* The PMUs that the word before the slash names. Sets `paper` if they are another CPU's. */
struct strings sysfs_devices(const struct query *query, const char *pmu, const struct chip **paper);

/* The kinds of PMU that have an event of this name, as "msr" has "tsc". */
struct strings sysfs_owners(const struct query *query, const char *name);

/* Takes such a name, with terms to follow it or "". */
enum resolution sysfs_resolve_bare(const struct query *query, struct strings owners,
                                   const char *name, const char *terms);

void sysfs_list(struct arena *arena, struct entries *entries);
void sysfs_describe(struct arena *arena, struct pmu_view view, const char *event,
                    struct entries *entries);
