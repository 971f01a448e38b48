#include "libevents/sysfs.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/generic.h"
#include "libevents/host_model.h"
#include "libevents/sysfs_terms.h"

bool sysfs_claims(const char *name)
{
    return strchr(name, '/');
}

/* As in perf, "uncore_" may be left out. */
static struct strings find_devices(struct arena *arena, const char *pmu)
{
    struct strings devices = devices_named(arena, pmu);
    return devices.count ? devices : devices_named(arena, arena_printf(arena, "uncore_%s", pmu));
}

/* One name for each family of boxes, which are neighbours in the list of devices. */
static struct strings families(struct arena *arena)
{
    const struct strings *all = devices_all();
    struct strings found = {0};
    for (size_t i = 0; i < all->count; i++) {
        const char *family = device_family(arena, all->items[i]);
        if (found.count == 0 || !text_same(found.items[found.count - 1], family))
            *ARENA_PUSH(arena, found.items, found.count) = family;
    }
    return found;
}

static enum resolution refuse_pmu(const struct query *query, const char *pmu)
{
    struct strings known = families(query->arena);
    error_set(query->error, "this host has no PMU named '%s'", pmu);
    remedy_choose(query->arena, query->error, pmu, known.items, known.count);
    return RESOLVE_UNSUPPORTED;
}

static bool read_scale_and_unit(struct arena *arena, const char *device, const char *name,
                                struct event *event, struct error *error)
{
    const char *unit = host_read(arena, DEVICES "/%s/events/%s.unit", device, name);
    const char *scale = host_read(arena, DEVICES "/%s/events/%s.scale", device, name);
    event->unit = unit && *unit ? unit : NULL;
    if (!scale)
        return true;
    char *end = NULL;
    event->scale = strtod(scale, &end);
    return (!*end && isfinite(event->scale) && event->scale > 0) ||
           error_set(error, DEVICES "/%s/events/%s.scale is not a scale", device, name);
}

static const char *canonical_name(struct arena *arena, const struct event *event)
{
    const struct encoding *first = &event->encodings[0];
    const char *pmu =
        event->encoding_count > 1 ? device_family(arena, first->device) : first->device;
    const char *terms = arena_printf(arena, "config=0x%" PRIx64, first->config);
    if (first->config1)
        terms = arena_printf(arena, "%s,config1=0x%" PRIx64, terms, first->config1);
    if (first->config2)
        terms = arena_printf(arena, "%s,config2=0x%" PRIx64, terms, first->config2);
    return arena_printf(arena, "%s/%s/", pmu, terms);
}

static void take_label(const struct terms *terms, struct event *event)
{
    event->is_labelled = terms->label != NULL;
    if (terms->label)
        event->name = terms->label;
}

static enum resolution add_software(const struct query *query, const struct generic_event *generic,
                                    const struct terms *terms)
{
    enum resolution resolution = generic_resolve(query, generic);
    take_label(terms, &query->events->items[query->events->count - 1]);
    return resolution;
}

static enum resolution add_event(const struct query *query, const struct strings *devices,
                                 const struct terms *terms)
{
    struct arena *arena = query->arena;
    const char *first = devices->items[0];
    struct event *event = query_add(query, device_kind(arena, first), NULL, terms->encoding);
    if (!devices_spread(arena, devices, event, query->error) ||
        (terms->event && !read_scale_and_unit(arena, first, terms->event, event, query->error)))
        return RESOLVE_UNSUPPORTED;
    event->canonical = canonical_name(arena, event);
    take_label(terms, event);
    if (event->kind == EVENT_UNCORE)
        device_limit_boxes(arena, host_model(), event);
    if (event->kind != EVENT_CORE)
        return query_set_unfiltered(query, event);
    if (event->encoding_count < devices_hybrid()->count)
        notes_add(&event->notes, "%s counts only on the CPUs of %s", event->name, first);
    return RESOLVED;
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
    struct strings devices = find_devices(query->arena, pmu);
    if (devices.count == 0)
        return refuse_pmu(query, pmu);
    struct terms terms;
    if (!terms_parse(query->arena, devices.items[0], text, &terms, query->error))
        return RESOLVE_INVALID;
    struct generic_event generic;
    if (text_same(devices.items[0], "software") &&
        generic_by_config(PERF_TYPE_SOFTWARE, terms.encoding.config, &generic))
        return add_software(query, &generic, &terms);
    return add_event(query, &devices, &terms);
}

const char *sysfs_spell_out(struct arena *arena, const char *name)
{
    if (!*name || strpbrk(name, "./:"))
        return NULL;
    const char *lower = text_lower(arena, name);
    const struct strings *all = devices_all();
    for (size_t i = 0; i < all->count; i++)
        if (access(host_path(arena, DEVICES "/%s/events/%s", all->items[i], lower), F_OK) == 0)
            return arena_printf(arena, "%s/%s/", device_family(arena, all->items[i]), lower);
    return NULL;
}

static void add_entry(struct arena *arena, const char *pmu, const char *device, const char *event,
                      struct entries *entries)
{
    const char *terms = host_read(arena, DEVICES "/%s/events/%s", device, event);
    struct event_info *info =
        entries_add(arena, entries, pmu, arena_printf(arena, "%s/%s/", pmu, event));
    info->description = arena_printf(arena, "The kernel's name for %s", terms ? terms : "an event");
}

void sysfs_list(struct arena *arena, struct entries *entries)
{
    struct strings pmus = families(arena);
    for (size_t i = 0; i < pmus.count; i++) {
        const char *device = devices_named(arena, pmus.items[i]).items[0];
        struct strings events = terms_events(arena, device);
        for (size_t j = 0; j < events.count; j++)
            add_entry(arena, pmus.items[i], device, events.items[j], entries);
    }
}

void sysfs_describe(struct arena *arena, const char *name, struct entries *entries)
{
    char *rest = arena_strdup(arena, name);
    const char *pmu = text_trim(strsep(&rest, "/"));
    const char *text = strsep(&rest, "/");
    const char *device = find_devices(arena, pmu).items[0];
    struct terms terms;
    struct error unused;
    if (terms_parse(arena, device, text, &terms, &unused) && terms.event)
        add_entry(arena, pmu, device, terms.event, entries);
    else
        entries_add(arena, entries, pmu, name)->description = "An event given by its terms";
}
