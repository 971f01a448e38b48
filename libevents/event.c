/* Hands a name to the provider that it belongs to, cheapest first. */
#include "libevents/event.h"

#include <string.h>

#include "libevents/breakpoint.h"
#include "libevents/catalog.h"
#include "libevents/raw.h"
#include "libevents/sysfs.h"
#include "libevents/tabled.h"
#include "libevents/tracefs.h"

static enum resolution resolve_generic(const struct query *query,
                                       const struct generic_event *generic)
{
    const struct table *foreign =
        generic->kind == EVENT_CORE ? tabled_foreign_core(query->arena, query->model) : NULL;
    return foreign ? tabled_resolve_generic(query, foreign, generic)
                   : generic_resolve(query, generic);
}

static enum resolution resolve_raw(const struct query *query)
{
    enum resolution resolution = raw_resolve(query);
    const struct table *foreign = tabled_foreign_core(query->arena, query->model);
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
    if (!generic_event_name(head) && !(raw_claims(head) && strpbrk(head, "0123456789")))
        return false;
    modifiers_refuse(colon + 1, query->error);
    return true;
}

/* Tracepoints are named in lower case. Vendors write their events, or at least masks, in upper. */
static bool reads_like_tracepoint(const char *name)
{
    return tracefs_claims(name) && !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static bool explain_elsewhere(const struct query *query, const struct shelf *shelf)
{
    struct tables all = tables_all(query->arena);
    struct matches matches = matches_find(query->arena, &all, shelf->name);
    if (matches.count == 0)
        return false;
    /* The tracepoints of "dev" are not AMD's event DEV. */
    struct error unused;
    if (reads_like_tracepoint(query->name) && !match_check(query->arena, matches.items, &unused))
        return false;
    error_set(query->error, "an event of %s, not of %s", matches_owners(query->arena, &matches),
              shelf->pmu ? shelf->pmu : "this CPU");
    error_remedy(query->error, "--pmu %s can look it up, plan it or replay it",
                 table_owner(matches.items[0].entry.table));
    return true;
}

/* `tracefs` is what came of taking the name for a tracepoint, with its cause in the error. */
static enum resolution explain_unknown(const struct query *query, const struct shelf *shelf,
                                       enum resolution tracefs)
{
    if (explain_elsewhere(query, shelf))
        return RESOLVE_UNSUPPORTED;
    bool is_tracepoint = reads_like_tracepoint(query->name);
    if (is_tracepoint && (tracefs != RESOLVE_INVALID || strpbrk(query->name, "*?[")))
        return tracefs;
    const char *nearest = catalog_nearest(query->arena, shelf);
    struct match match;
    if (!nearest && match_find_prefix(query->arena, &shelf->tables, shelf->name, &match))
        return tabled_resolve(query, &(struct matches){&match, 1});
    if (!nearest && tracefs != RESOLVE_INVALID)
        return tracefs;
    error_set(query->error, "unknown %s", is_tracepoint ? "tracepoint" : "event");
    if (nearest)
        error_remedy(query->error, "did you mean %s?", nearest);
    else if (shelf->pmu)
        error_remedy(query->error, "pfcount --pmu %s -l lists its events", shelf->pmu);
    else
        error_remedy(query->error, "pfcount -l lists the events");
    return RESOLVE_INVALID;
}

static enum resolution resolve_named(const struct query *query)
{
    enum resolution tracefs =
        tracefs_claims(query->name) ? tracefs_resolve(query) : RESOLVE_INVALID;
    if (tracefs == RESOLVED)
        return RESOLVED;
    if (explain_modifier(query))
        return RESOLVE_INVALID;
    struct shelf shelf;
    if (!shelf_open(query->arena, query->model, query->name, &shelf, query->error))
        return RESOLVE_INVALID;
    struct matches matches = matches_find(query->arena, &shelf.tables, shelf.name);
    if (matches.count > 0)
        return tabled_resolve(query, &matches);
    struct query spelt_out = *query;
    spelt_out.name = shelf.pmu ? NULL : sysfs_spell_out(query->arena, query->name);
    return spelt_out.name ? sysfs_resolve(&spelt_out) : explain_unknown(query, &shelf, tracefs);
}

static enum resolution resolve(const struct query *query)
{
    struct generic_event generic;
    if (query_levels(query) == 0)
        return query_fail(query, RESOLVE_INVALID, "no level is left to count at");
    if (generic_by_name(query->name, &generic))
        return resolve_generic(query, &generic);
    if (raw_claims(query->name))
        return resolve_raw(query);
    if (breakpoint_claims(query->name))
        return breakpoint_resolve(query);
    return sysfs_claims(query->name) ? sysfs_resolve(query) : resolve_named(query);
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
