/* What -i, -l, -L and -I have found, and how it is printed. */
#pragma once

#include <stdio.h>

#include "libevents/event.h"
#include "pfcount/job/job.h"
#include "pfcount/perf/host.h"

enum countable {
    COUNTABLE_UNKNOWN,
    COUNTABLE_YES,
    COUNTABLE_NO,
};

struct lookup_status {
    enum countable countable;
    const char *cause;  /* NULL for a plain yes. */
    const char *remedy; /* May be NULL. */
};

/* A list fills `info`, and `status` where it is known. */
struct lookup_event {
    struct event_info info;
    const char *unit;
    bool has_encoding;
    struct encoding encoding;
    struct lookup_status status;
};

struct lookup {
    enum mode mode;
    struct lookup_event *events;
    size_t event_count;
    struct metrics metrics;
};

struct lookup_pmu {
    const char *name;
    const char *description;
    unsigned counters, fixed_counters;
    size_t boxes; /* 0 for a core. */
};

/* Whether this user can count one kind of event. */
struct lookup_check {
    const char *key;
    const char *label;
    struct lookup_status status;
};

/* What --pmu takes. */
struct model_names {
    struct strings models, libpfm_pmus, vendor_tables;
};

struct lookup_host {
    const struct cpu_identity *cpu;
    const char *kernel;
    struct host_facts facts;
    const struct cpu_model *model; /* That of --pmu, or this host's. */
    struct lookup_pmu *pmus;       /* The model's. */
    size_t pmu_count;
    const char *identifier; /* As the vendors' tables know this CPU. */
    struct strings own_tables;
    struct lookup_status table_status; /* Has a cause if there is none. */
    const char *index;                 /* May be NULL. */
    struct strings devices;
    struct model_names names;
    struct lookup_check *checks;
    size_t check_count;
};

/* A vendor's is shown as its table has it, since written out it may fill pages. */
static inline const char *lookup_formula(struct arena *arena, const struct metric *metric)
{
    return metric->vendor_formula ? metric->vendor_formula : metric_written_out(arena, metric);
}

void lookup_print_text(FILE *out, struct arena *arena, const struct lookup *lookup);
void lookup_print_json(FILE *out, struct arena *arena, const struct lookup *lookup);
void lookup_print_host_text(FILE *out, struct arena *arena, const struct lookup_host *host);
void lookup_print_host_json(FILE *out, const struct lookup_host *host);
