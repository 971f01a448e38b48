/* What pfcount knows of a CPU: data and small pure hooks. Every model is built on every host. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/notes.h"

#define COUNTER(number) (UINT64_C(1) << (number))
#define COUNTER_RANGE(first, last) (2 * COUNTER(last) - COUNTER(first))

/* The first CPU of /proc/cpuinfo. What it does not say is "" or 0. */
struct cpu_identity {
    const char *name;
    const char *vendor;
    uint64_t family;
    uint64_t model;
    uint64_t stepping;
};

struct unit_mask {
    const char *name;
    uint64_t code;
    const char *description;
};

/* A row of a model's own table. */
struct model_event {
    const char *name;
    uint64_t code;
    const char *description;
    uint64_t counters;             /* 0 for any of the model's. */
    const struct unit_mask *masks; /* Alternatives, unless the model can `combine` them. */
    const char *note;
};

#define MASKS(...) .masks = ((const struct unit_mask[]){__VA_ARGS__, {0}})

/* The model's event for one of the kernel's generic names. */
struct generic_meaning {
    const char *generic;
    const char *event;
};

/* An event as a lookup shows it. */
struct event_info {
    const char *name;
    const char *pmu;
    const char *vendor_unit; /* For an event of a vendor's table, the PMU that counts it. */
    const char *description;
    bool has_code; /* 0 is a code like any other. */
    uint64_t code;
    uint64_t counters; /* Bit N for counter N; 0 where it is not known. */
    struct unit_mask *masks;
    size_t mask_count;
    struct unit_mask *modifiers; /* Their codes mean nothing. */
    size_t modifier_count;
    struct notes notes;
};

/* An event with the unit masks and modifiers that follow its name, levels aside. */
struct event_choice {
    const char *name;
    const char **attributes;
    size_t attribute_count;
};

/* What a model knows of where an event can be counted. */
struct event_limits {
    /* Events compete only within one pool: a core PMU, or a kind of box. NULL if unknown. */
    const char *pool;
    /* If the pool is a single box: the pool of all such boxes, whose events count there too. */
    const char *wider_pool;
    uint64_t counters; /* Bit N allows counter N; 0 where the model does not know. */
    /* The bits of its box's one filter register that the event needs, and their value. */
    uint64_t filter_mask;
    uint64_t filter_value;
    /* Registers that the event needs for itself, or NULL. */
    const char *registers[2];
    /* Something of which its pool has several, but not without end. `name` may be NULL. */
    struct quota {
        const char *name;
        unsigned needed, available;
    } quota;
};

/* Every list ends with a zeroed item, and every pointer but the first two may be NULL. */
struct cpu_model {
    const char *name;
    const char *description;
    unsigned counter_bits; /* 0 where it is not known. */
    /* How many counted events the hardware can take back. */
    unsigned rollback_window;
    uint64_t counters; /* Those of the core, where libpfm4 does not number them as we do. */
    const char *note;  /* Holds for all its events. */
    const struct generic_meaning *generics;

    /* libpfm4's name for the core PMU, and how its names for the uncore boxes begin. */
    const char *libpfm_core;
    const char *libpfm_uncore;
    const char *vendor_table; /* Its folder among the vendors' tables, or a CPU's identifier. */
    /* What libpfm4 puts before the names that the vendor's manual uses. */
    const char *libpfm_event_prefix;
    /* Used where libpfm4 has no core table. The shifts place code and mask in a config. */
    const struct model_event *events;
    unsigned code_shift, mask_shift;
    /* In place of the shifts, where a mask's code is the number of a bit: gives the config. */
    uint64_t (*combine)(const struct model_event *event, uint64_t mask_bits, bool user,
                        bool kernel);

    bool (*is_host)(const struct cpu_identity *cpu);
    /* Corrects and adds to a table's account of an event, whose masks may not be loaded. */
    void (*describe)(struct event_info *info);
    /* Rewrites what was typed as libpfm4 needs it. */
    bool (*respell)(struct arena *arena, struct event_choice *choice, struct error *error);
    /* Corrects libpfm4's config. */
    void (*correct)(const struct event_choice *choice, uint64_t *config, struct notes *notes);
    /* Narrows an encoding's limits. `box` is the kind of uncore box in sysfs, or NULL. */
    void (*constrain)(const char *box, uint64_t config, uint64_t config1,
                      struct event_limits *limits);
};

/* Knows no limits and no events: the kernel and libpfm4 decide. */
extern const struct cpu_model generic_model;

extern const struct cpu_model itanium2_model, netburst_model, netburst_p_model, power7_model,
    ppc750_model, snbep_model;

/* All but the generic model. */
extern const struct cpu_model *const cpu_models[];

/* NULL if there is none. */
const struct cpu_model *cpu_model_named(const char *name);
const char *cpu_model_meaning(const struct cpu_model *model, const char *generic_name);

const struct cpu_model *cpu_model_of(const struct cpu_identity *cpu);

/* "6 7 8". */
const char *counters_text(struct arena *arena, uint64_t counters);
