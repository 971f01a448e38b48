#include "libevents/sysfs.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/generic.h"
#include "libevents/termed.h"
#include "libevents/vendor/items.h"
#include "libevents/vendor/provider.h"

bool sysfs_claims(const char *name)
{
    return strchr(name, '/');
}

/* One name for each family of boxes, which are neighbours in the list of devices. */
static struct strings families(struct arena *arena)
{
    const struct strings *all = devices_all();
    struct strings found = {0};
    for (size_t i = 0; i < all->count; i++) {
        const char *family = device_family(arena, all->items[i]);
        if (found.count == 0 || !text_same(found.items[found.count - 1], family))
            strings_add(arena, &found, family);
    }
    return found;
}

static struct strings paper_families(struct arena *arena, const struct chip *paper)
{
    static const char *const others[] = {"msr", "power", "cstate_core", "cstate_pkg"};
    struct strings found = chip_devices(arena, paper);
    for (size_t i = 0; paper->maker == MAKER_INTEL && i < COUNT_OF(others); i++)
        strings_add(arena, &found, others[i]);
    struct strings units = strings_split(arena, paper->kinds->table.units, " ");
    for (size_t i = 0; i < units.count; i++) {
        const char *unit = arena_strndup(arena, units.items[i], strcspn(units.items[i], "="));
        if (!unit_is_core(unit))
            strings_add(arena, &found, unit);
    }
    return found;
}

static struct strings paper_devices(struct arena *arena, const struct chip *paper, const char *name)
{
    struct strings all = paper_families(arena, paper);
    struct strings found = {0};
    for (size_t i = 0; i < all.count && found.count == 0; i++)
        if (text_same(name, all.items[i]) || device_is_of_unit(name, all.items[i]))
            strings_add(arena, &found, text_lower(arena, name));
    return found;
}

static struct strings host_devices(struct arena *arena, const char *name)
{
    if (!strpbrk(name, "*?["))
        return devices_named(arena, name);
    struct strings found = {0};
    const struct strings *all = devices_all();
    for (size_t i = 0; i < all->count; i++)
        if (fnmatch(name, all->items[i], FNM_CASEFOLD) == 0)
            strings_add(arena, &found, all->items[i]);
    return found;
}

/* As in perf, "uncore_" may be left out, and "cpu" is any kind of core. */
struct strings sysfs_devices(const struct query *query, const char *pmu, const struct chip **paper)
{
    struct arena *arena = query->arena;
    *paper = text_same(pmu, "software") ? NULL : chip_on_paper(query->model);
    struct strings devices = {0};
    const char *const names[] = {pmu, arena_printf(arena, "uncore_%s", pmu)};
    for (size_t i = 0; i < COUNT_OF(names) && devices.count == 0; i++)
        devices = *paper ? paper_devices(arena, *paper, names[i]) : host_devices(arena, names[i]);
    if (devices.count > 0 || !text_same(pmu, "cpu"))
        return devices;
    return *paper ? chip_devices(arena, *paper) : *devices_of_cores();
}

static enum resolution refuse_pmu(const struct query *query, const char *pmu,
                                  const struct chip *paper)
{
    struct strings known = paper ? paper_families(query->arena, paper) : families(query->arena);
    error_set(query->error, "%s has no PMU named '%s'", paper ? paper->foreign : "this host", pmu);
    remedy_choose(query->arena, query->error, pmu, known.items, known.count);
    return RESOLVE_UNSUPPORTED;
}

/* EVENT/TERMS/, where the event's own PMU is meant. */
static enum resolution resolve_event_with_terms(const struct query *query, const char *name,
                                                const char *terms, const struct chip *paper)
{
    struct query bare = *query;
    struct vendor_match match;
    struct generic_event generic;
    bare.name = name;
    terms = arena_printf(query->arena, ",%s", terms);
    struct strings owners = {0};
    if (generic_by_name(name, &generic)) {
        owners = sysfs_devices(query, generic.kind == EVENT_CORE ? "cpu" : "software", &paper);
    } else if (vendor_find(&bare, false, &match)) {
        match.terms = terms;
        return vendor_resolve(query, &match);
    } else {
        owners = sysfs_owners(query, name);
    }
    return owners.count > 0 ? sysfs_resolve_bare(query, owners, name, terms)
                            : refuse_pmu(query, name, paper);
}

/* Kinds of core are summed, but a code means something else on each kind of box. */
static struct strings spellings_by_kind(struct arena *arena, struct strings devices,
                                        const char *terms)
{
    struct strings spellings = {0};
    for (size_t i = 0; i < devices.count; i++) {
        const char *kind =
            unit_is_core(devices.items[i]) ? "cpu" : device_family(arena, devices.items[i]);
        const char *spelling = arena_printf(arena, "%s/%s/", kind, terms);
        if (!strings_find(spellings, spelling))
            strings_add(arena, &spellings, spelling);
    }
    return spellings;
}

enum resolution sysfs_resolve(const struct query *query)
{
    char *rest = arena_strdup(query->arena, query->name);
    const char *pmu = text_trim(strsep(&rest, "/"));
    const char *text = strsep(&rest, "/");
    if (!rest || !*pmu) {
        error_set(query->error, "%s", *pmu ? "the closing slash is missing" : "the PMU is missing");
        error_remedy(query->error, "write it as in cpu/event=0x3c,umask=0/u");
        return RESOLVE_INVALID;
    }
    if (*rest) {
        modifiers_refuse(rest + (*rest == ':'), query->error);
        return RESOLVE_INVALID;
    }
    const struct chip *paper = NULL;
    struct strings devices = sysfs_devices(query, pmu, &paper);
    if (devices.count == 0)
        return resolve_event_with_terms(query, pmu, text, paper);
    struct strings spellings = {0};
    if (strpbrk(pmu, "*?["))
        spellings = spellings_by_kind(query->arena, devices, text);
    return spellings.count > 1 ? query_is_ambiguous(query, spellings)
                               : termed_resolve(query, paper, devices, text);
}

struct strings sysfs_owners(const struct query *query, const char *name)
{
    struct arena *arena = query->arena;
    const struct chip *paper = chip_on_paper(query->model);
    struct strings owners = {0};
    if (!*name || strpbrk(name, "./:") || (query->model && !paper))
        return owners;
    struct strings all = paper ? paper_families(arena, paper) : families(arena);
    for (size_t i = 0; i < all.count; i++) {
        struct pmu_view view = {paper ? all.items[i] : devices_named(arena, all.items[i]).items[0],
                                paper};
        if (strings_find(view_list(arena, view, "events"), name))
            strings_add(arena, &owners, all.items[i]);
    }
    return owners;
}

/* Kinds of core are summed; of other PMUs none is the obvious one. */
enum resolution sysfs_resolve_bare(const struct query *query, struct strings owners,
                                   const char *name, const char *terms)
{
    struct arena *arena = query->arena;
    const struct chip *paper = NULL;
    struct strings cores = sysfs_devices(query, "cpu", &paper);
    struct strings devices = {0};
    struct strings spellings = {0};
    size_t core_owners = 0;
    for (size_t i = 0; i < cores.count; i++)
        if (strings_find(owners, cores.items[i]) ||
            strings_find(owners, device_family(arena, cores.items[i])))
            strings_add(arena, &devices, cores.items[i]);
    for (size_t i = 0; i < owners.count; i++) {
        struct strings own = sysfs_devices(query, owners.items[i], &paper);
        core_owners += own.count > 0 && strings_find(cores, own.items[0]);
        devices = devices.count > 0 ? devices : own;
        strings_printf(arena, &spellings, "%s/%s/", owners.items[i], name);
    }
    if (owners.count == 1 || core_owners == owners.count)
        return termed_resolve(query, paper, devices, arena_printf(arena, "%s%s", name, terms));
    return query_is_ambiguous(query, spellings);
}

void sysfs_describe(struct arena *arena, struct pmu_view view, const char *event,
                    struct entries *entries)
{
    const char *pmu = device_family(arena, view.device);
    const char *terms = view_read(arena, view, "events", event);
    struct event_info *info =
        entries_add(arena, entries, pmu, arena_printf(arena, "%s/%s/", pmu, event));
    info->description = arena_printf(arena, "The kernel's name for %s", terms ? terms : "an event");
}

void sysfs_list(struct arena *arena, struct entries *entries)
{
    struct strings pmus = families(arena);
    for (size_t i = 0; i < pmus.count; i++) {
        struct pmu_view view = {devices_named(arena, pmus.items[i]).items[0], NULL};
        struct strings events = view_list(arena, view, "events");
        for (size_t j = 0; j < events.count; j++)
            sysfs_describe(arena, view, events.items[j], entries);
    }
}
