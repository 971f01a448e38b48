#include "libevents/event.h"

#include "libevents/breakpoint.h"
#include "libevents/generic.h"
#include "libevents/raw.h"
#include "libevents/sysfs.h"
#include "libevents/tracefs.h"

const struct cpu_model *model_named(struct arena *arena, const char *name, struct error *error)
{
    (void)arena;
    const struct cpu_model *model = cpu_model_named(name);
    if (!model)
        error_set(error, "unknown CPU model '%s'", name);
    return model;
}

static enum resolution resolve(const struct query *query)
{
    struct generic_event generic;
    if (generic_by_name(query->name, &generic))
        return generic_resolve(query, &generic);
    if (raw_claims(query->name))
        return raw_resolve(query);
    if (breakpoint_claims(query->name))
        return breakpoint_resolve(query);
    if (sysfs_claims(query->name))
        return sysfs_resolve(query);
    if (tracefs_claims(query->name))
        return tracefs_resolve(query);
    return query_fail(query, RESOLVE_INVALID, "unknown event");
}

enum resolution event_resolve(struct arena *arena, const struct event_spec *spec,
                              const struct cpu_model *model, struct events *events,
                              struct error *error)
{
    struct query query = query_make(arena, spec, model, events, error);
    size_t count = events->count;
    enum resolution resolution = resolve(&query);
    if (resolution != RESOLVED) {
        events->count = count;
        error_context(error, "%s", spec->name);
    }
    return resolution;
}

const char *event_name_without_levels(struct arena *arena, const char *name, unsigned *levels)
{
    struct modifiers modifiers = {0};
    const char *stripped = modifiers_strip(arena, name, &modifiers);
    *levels = modifiers.levels;
    if (modifiers.guest == modifiers.host)
        return stripped;
    return arena_printf(arena, "%s:%s", stripped, modifiers.guest ? "G" : "H");
}
