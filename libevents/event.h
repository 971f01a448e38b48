/* From a name to an event. A name that resolves may still not be countable: the kernel decides. */
#pragma once

#include <stdint.h>

#include "arch/cpu_model.h"
#include "base/cpu_list.h"
#include "base/notes.h"
#include "libevents/event_list.h"

enum event_kind {
    EVENT_CORE,      /* Needs a counter of the CPU's own PMU. */
    EVENT_UNCORE,    /* Its PMU has a cpumask, and cannot follow a task. */
    EVENT_OTHER_PMU, /* Any other sysfs PMU, such as msr. */
    EVENT_SOFTWARE,
    EVENT_TRACEPOINT,
    EVENT_BREAKPOINT,
    EVENT_TOOL, /* Measured by pfcount itself; config is an enum tool_event. */
};

enum tool_event {
    TOOL_DURATION,
    TOOL_USER_TIME,
    TOOL_SYSTEM_TIME,
    TOOL_MAX_RSS,
};

/* One way to open an event: the fields of perf_event_attr that select it. */
struct encoding {
    const char *device; /* The sysfs PMU, or NULL where the kernel picks it. */
    uint32_t type;
    uint64_t config;
    uint64_t config1; /* For a breakpoint, its address. */
    uint64_t config2; /* For a breakpoint, its length. */
    uint32_t breakpoint_type;
    /* An uncore box's cpumask, or the CPUs of a hybrid core PMU; otherwise empty. */
    struct cpu_list cpus;
    /* Intel's top-down events open only in a group that `slots` leads. */
    bool is_slots, needs_slots;
};

struct event {
    const char *name;      /* As typed; for a glob, the tracepoint that matched. */
    const char *canonical; /* The same for every spelling, without level modifiers. */
    const struct event_spec *spec;
    enum event_kind kind;
    /* One for each hybrid core PMU or uncore box, in the same order for all events; else one. */
    struct encoding *encodings;
    size_t encoding_count;
    unsigned levels;     /* Where to count, with the defaults applied. */
    bool levels_asked;   /* By a modifier or an option. */
    bool ignores_levels; /* Its count is the same at any levels that see it at all. */
    bool is_labelled;    /* A name= term gave `name`. */
    bool exclude_guest, exclude_host;
    bool is_host_only; /* Unasked: its PMU can do no other. */
    bool is_pinned, is_exclusive;
    bool is_weak; /* Its group may fall apart if it does not fit. */
    bool leaves_out_idle;
    bool is_gauge; /* It reads as a level, not as a running total. */
    /* The CPUs of the kinds of core that lack it, although its name covers them. */
    struct cpu_list uncovered;
    const struct event *original; /* If it is a copy, made to count in a second group. */
    const char *doubt;            /* Why its counts are only approximate; or NULL. */
    const char *unit;             /* NULL for a plain count. */
    double scale;                 /* Units per count; 1 unless sysfs says otherwise. */
    /* The CPU that the event belongs to, if that is not this host's. It must never be opened. */
    const char *foreign_model;
    /* For mem:SYMBOL, whose address is known only once the program is loaded; otherwise NULL. */
    const char *symbol;
    bool has_symbols_length; /* None was typed, so it watches as much of the symbol as it can. */
    struct event_limits limits;
    const struct event_info *info; /* For one that terms encode; otherwise NULL. */
    struct notes notes;            /* The model's errata and caveats. */
};

struct events {
    struct event *items;
    size_t count;
};

/* The model that --pmu names, or NULL. A libpfm4 PMU without a model of ours gets a plain one. */
const struct cpu_model *model_named(struct arena *arena, const char *name, struct error *error);

/* Its name if it is another CPU than this host's; otherwise NULL. `model` may be NULL. */
const char *model_foreign_name(struct arena *arena, const struct cpu_model *model);

enum resolution {
    RESOLVED,
    RESOLVE_INVALID,     /* Misspelt or malformed. */
    RESOLVE_UNSUPPORTED, /* Well formed, but this host lacks it; --skip-missing may pass it over. */
    RESOLVE_DENIED,      /* Likewise, for want of permission. */
};

/*
 * Appends the event that `spec` names, or several for a glob. `model` is that of --pmu, or NULL
 * for this host's. An event of another CPU resolves, with `foreign_model` set.
 */
enum resolution event_resolve(struct arena *arena, const struct event_spec *spec,
                              const struct cpu_model *model, struct events *events,
                              struct error *error);

/* Whether it is counted on only some of a hybrid's kinds of core. */
bool event_skips_cores(const struct event *event);

/* The `slots` that must lead the event's group. False if it needs none. */
bool event_leader(struct arena *arena, const struct event *event, struct event *leader);
bool event_leads(const struct event *leader, const struct event *event);

/* perf's main name for a generic event or its alias, as "branches"; otherwise NULL. No I/O. */
const char *generic_event_name(const char *name);
