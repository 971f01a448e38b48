/* What a vendor's formula may depend on, besides counts. */
#pragma once

#include "base/cpu_list.h"
#include "libevents/vendor/chip.h"

struct metric_setting {
    const struct cpu_model *model; /* Of --pmu, or NULL. */
    bool counts_cpus;
    struct cpu_list cpus; /* Empty for all. */
    unsigned levels;      /* Of -u and -k, or 0. */
    bool is_replayed;     /* The counts are raw, and of another machine. */
    struct notes *notes;
};

/* What is known against a value. It passes to all that is computed from that. */
struct reservations {
    const char *lack;    /* Why there can be no value; or NULL. */
    const char *doubt;   /* Why it is approximate; or NULL. */
    bool counts_domains; /* It knows how many sockets or cores there are. */
    bool has_uncore, has_own, has_kernel_level;
};

void reservations_add(struct reservations *sum, struct reservations more);

/* The value of #NAME. `kind` may be NULL. */
long double setting_constant(struct arena *arena, const struct metric_setting *setting,
                             const struct core_kind *kind, const char *name,
                             struct reservations *reservations);

/* Whether the count leaves out all the CPUs of this kind. */
bool setting_excludes(const struct metric_setting *setting, const struct core_kind *kind);
