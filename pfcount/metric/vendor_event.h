/* The events that a vendor's formula names, as pfcount spells and counts them. */
#pragma once

#include "pfcount/metric/setting.h"

/* Where one formula is read. */
struct formula_site {
    struct arena *arena;
    const struct metric_setting *setting;
    const struct chip *chip;
    const struct core_kind *kind; /* NULL for a metric of the uncore. */
    unsigned instance;            /* What a term's ? stands for. */
    bool wants_scales;            /* Linux's formulas take raw counts. */
};

/* A formula of ours for the value that the name has in a vendor's. */
const char *vendor_event_formula(const struct formula_site *site, const char *name,
                                 struct reservations *reservations);

/* The boxes or kinds of core that count it; 0 if there is no such event. */
size_t vendor_event_sources(const struct formula_site *site, const char *name);
