#include "libevents/unknown.h"

#include <string.h>

#include "libevents/libpfm.h"
#include "libevents/tabled.h"
#include "libevents/tracefs.h"
#include "libevents/vendor/provider.h"

/* Tracepoints are named in lower case. Vendors write their events, or at least masks, in upper. */
static bool reads_like_tracepoint(const char *name)
{
    return tracefs_claims(name) && !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

/* Then pfcount cannot tell whether the CPU has an event, and must not say that it has not. */
static bool is_unknown_cpu(const struct shelf *shelf, struct error *why)
{
    const struct table *core = tables_core(&shelf->tables);
    return !shelf->pmu && (!core || libpfm_is_fallback(core)) && vendor_explain_absence(why);
}

/* Our own models know whether they are this host's CPU. */
static bool are_all_modelled(const struct matches *matches)
{
    for (size_t i = 0; i < matches->count; i++)
        if (matches->items[i].entry.table->model == &generic_model)
            return false;
    return matches->count > 0;
}

static void add_import_remedy(const struct query *query, const struct shelf *shelf)
{
    struct error absence;
    if (!shelf->pmu && vendor_explain_absence(&absence))
        error_remedy(query->error, "%s\n%s", arena_strdup(query->arena, query->error->remedy),
                     error_text(query->arena, &absence));
}

static bool explain_elsewhere(const struct query *query, const struct shelf *shelf)
{
    struct arena *arena = query->arena;
    struct tables all = tables_all(arena);
    struct matches matches = matches_find(arena, &all, shelf->name);
    struct strings vendors = vendor_owners(arena, shelf->name);
    /* The tracepoints of "dev" are not AMD's event DEV. */
    struct error unused;
    if (vendors.count == 0 && (matches.count == 0 || (reads_like_tracepoint(query->name) &&
                                                      !match_check(arena, matches.items, &unused))))
        return false;
    if (!are_all_modelled(&matches) && is_unknown_cpu(shelf, query->error))
        return true;
    error_set(query->error, "an event of %s, not of %s",
              vendors.count > 0 ? strings_join(arena, vendors, ", ")
                                : matches_owners(arena, &matches),
              shelf->pmu ? shelf->pmu : "this CPU");
    error_remedy(query->error, "--pmu %s can look it up, plan it or replay it",
                 vendors.count > 0 ? vendors.items[0] : table_owner(matches.items[0].entry.table));
    add_import_remedy(query, shelf);
    return true;
}

enum resolution unknown_explain(const struct query *query, const struct shelf *shelf,
                                enum resolution tracefs)
{
    if (query->spec->is_spare)
        return query_fail(query, RESOLVE_UNSUPPORTED, "neither the kernel nor the table has it");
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

    if (!nearest && strchr(query->spec->name, '/'))
        return query_fail(query, RESOLVE_INVALID, "this host has no PMU or event of that name");
    error_set(query->error, "unknown %s", is_tracepoint ? "tracepoint" : "event");
    if (nearest)
        error_remedy(query->error, "did you mean %s?", nearest);
    else if (shelf->pmu)
        error_remedy(query->error, "pfcount --pmu %s -l lists its events", shelf->pmu);
    else
        error_remedy(query->error, "pfcount -l lists the events");
    if (!is_tracepoint && (!nearest || !generic_event_name(nearest)))
        add_import_remedy(query, shelf);
    return RESOLVE_INVALID;
}
