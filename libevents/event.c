/* Hands a name to the provider that it belongs to, cheapest first. */
#include "libevents/event.h"

#include <string.h>

#include "libevents/breakpoint.h"
#include "libevents/catalog.h"
#include "libevents/generic_cache.h"
#include "libevents/numeric.h"
#include "libevents/perf_terms.h"
#include "libevents/raw.h"
#include "libevents/slots.h"
#include "libevents/sysfs.h"
#include "libevents/tabled.h"
#include "libevents/termed.h"
#include "libevents/tracefs.h"
#include "libevents/unknown.h"
#include "libevents/vendor/index.h"
#include "libevents/vendor/provider.h"

static enum resolution resolve_on_paper(const struct query *query, const struct chip *paper,
                                        const char *terms)
{
    return termed_resolve(query, paper, chip_devices(query->arena, paper), terms);
}

static enum resolution resolve_generic(const struct query *query,
                                       const struct generic_event *generic)
{
    if (generic->kind != EVENT_CORE)
        return generic_resolve(query, generic);
    const struct table *foreign = tabled_foreign_core(query->arena, query->model);
    if (foreign)
        return tabled_resolve_generic(query, foreign, generic);
    const struct chip *paper = chip_on_paper(query->model);
    return paper ? resolve_on_paper(query, paper, generic->name) : generic_resolve(query, generic);
}

static enum resolution resolve_raw(const struct query *query)
{
    const struct table *foreign = tabled_foreign_core(query->arena, query->model);
    const struct chip *paper = foreign ? NULL : chip_on_paper(query->model);
    if (paper)
        return resolve_on_paper(query, paper, query->name);
    enum resolution resolution = raw_resolve(query);
    if (resolution == RESOLVED && foreign)
        tabled_set_foreign(foreign, &query->events->items[query->events->count - 1]);
    return resolution;
}

static bool explain_modifier(const struct query *query)
{
    const char *colon = strchr(query->name, ':');
    if (!colon || colon[1] == ':')
        return false;
    const char *head = arena_strndup(query->arena, query->name, (size_t)(colon - query->name));
    if (!generic_event_name(head) && !raw_is_certain(head))
        return false;
    modifiers_refuse(colon + 1, query->error);
    return true;
}

/* What libpfm4 lacks or cannot encode may be the vendor's event, spelt in libpfm4's way. */
static enum resolution resolve_shelved(const struct query *query, const struct shelf *shelf,
                                       bool *is_known)
{
    struct matches matches = matches_find(query->arena, &shelf->tables, shelf->name);
    enum resolution resolution =
        matches.count > 0 ? tabled_resolve(query, &matches) : RESOLVE_INVALID;
    struct query vendors = *query;
    struct vendor_match match;
    vendors.name = shelf->name;
    vendors.model = shelf->model;
    *is_known = true;
    if (resolution == RESOLVE_INVALID && shelf->has_vendors && vendor_find(&vendors, true, &match))
        return vendor_resolve(&vendors, &match);
    *is_known = matches.count > 0;
    return resolution;
}

static enum resolution resolve_named(const struct query *query)
{
    enum resolution tracefs =
        tracefs_claims(query->name) ? tracefs_resolve(query) : RESOLVE_INVALID;
    if (tracefs == RESOLVED)
        return RESOLVED;
    if (explain_modifier(query))
        return RESOLVE_INVALID;
    struct vendor_match match;
    if (vendor_find(query, false, &match))
        return vendor_resolve(query, &match);
    struct shelf shelf;
    if (!shelf_open(query->arena, query->model, query->name, &shelf, query->error))
        return RESOLVE_INVALID;
    bool is_known = false;
    enum resolution resolution = resolve_shelved(query, &shelf, &is_known);
    if (is_known)
        return resolution;
    struct strings owners = sysfs_owners(query, query->name);
    return owners.count > 0 ? sysfs_resolve_bare(query, owners, query->name, "")
                            : unknown_explain(query, &shelf, tracefs);
}

static enum resolution resolve(struct query query)
{
    struct generic_event generic;
    if (!perf_terms_take(&query))
        return RESOLVE_INVALID;
    if (query_levels(&query) == 0)
        return query_fail(&query, RESOLVE_INVALID, "no level is left to count at");
    if (query.modifiers.wants_latency)
        return query_fail(&query, RESOLVE_INVALID,
                          "R asks for a latency, which only sampling can measure");
    if (numeric_claims(query.name))
        query.name = numeric_spell_out(&query);
    if (!query.name)
        return RESOLVE_INVALID;
    if (generic_by_name(cache_event_respell(query.arena, query.name), &generic))
        return resolve_generic(&query, &generic);
    if (raw_claims(query.name))
        return resolve_raw(&query);
    if (breakpoint_claims(query.name))
        return breakpoint_resolve(&query);
    return sysfs_claims(query.name) ? sysfs_resolve(&query) : resolve_named(&query);
}

/* The first error stands unless the name is good without perf's letters. */
static enum resolution resolve_without_letters(struct query query, enum resolution first)
{
    struct error *error = query.error;
    struct error second = {0};
    query.name = modifiers_strip_last(query.arena, query.name, &query.modifiers);
    query.error = &second;
    enum resolution resolution = query.name ? resolve(query) : RESOLVE_INVALID;
    if (resolution == RESOLVE_INVALID && !query.modifiers.wants_latency)
        return first;
    *error = second;
    return resolution;
}

enum resolution event_resolve(struct arena *arena, const struct event_spec *spec,
                              const struct cpu_model *model, struct events *events,
                              struct error *error)
{
    struct query query = query_make(arena, spec, model, events, error);
    size_t count = events->count;
    enum resolution resolution = resolve(query);
    if (resolution != RESOLVED) {
        events->count = count;
        resolution = resolve_without_letters(query, resolution);
    }
    if (!index_is_sound(error))
        resolution = RESOLVE_INVALID;
    if (resolution != RESOLVED) {
        events->count = count;
        error_context(error, "%s", spec->name);
    }
    const struct chip *paper = chip_on_paper(query.model);
    for (size_t i = count; i < events->count; i++)
        if (!events->items[i].foreign_model || paper)
            slots_recognise(&events->items[i], paper);
    return resolution;
}
