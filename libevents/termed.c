#include "libevents/termed.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/host_model.h"
#include "libevents/sysfs.h"
#include "libevents/sysfs_terms.h"
#include "libevents/vendor/limits.h"
#include "libevents/vendor/provider.h"

static enum event_kind kind_of(struct pmu_view view)
{
    if (!view.paper)
        return device_kind(view.device);
    if (chip_kind(view.paper, view.device))
        return EVENT_CORE;
    return text_same(view.device, "msr") ? EVENT_OTHER_PMU : EVENT_UNCORE;
}

static bool read_companions(const struct query *query, struct pmu_view view, const char *name,
                            struct event *event)
{
    struct arena *arena = query->arena;
    const char *unit = view_read(arena, view, "events", arena_printf(arena, "%s.unit", name));
    const char *scale = view_read(arena, view, "events", arena_printf(arena, "%s.scale", name));
    const char *gauge = view_read(arena, view, "events", arena_printf(arena, "%s.snapshot", name));
    event->unit = unit && *unit ? unit : NULL;
    event->is_gauge = gauge && !text_same(gauge, "0");
    if (!scale)
        return true;
    char *end = NULL;
    event->scale = strtod(scale, &end);
    return (!*end && isfinite(event->scale) && event->scale > 0) ||
           error_set(query->error, DEVICES "/%s/events/%s.scale is not a scale", view.device, name);
}

static const char *encoding_name(struct arena *arena, const char *pmu,
                                 const struct encoding *encoding)
{
    const char *terms = arena_printf(arena, "config=0x%" PRIx64, encoding->config);
    if (encoding->config1)
        terms = arena_printf(arena, "%s,config1=0x%" PRIx64, terms, encoding->config1);
    if (encoding->config2)
        terms = arena_printf(arena, "%s,config2=0x%" PRIx64, terms, encoding->config2);
    return arena_printf(arena, "%s/%s/", pmu, terms);
}

/* By its codes, so that it does not matter which name or table gave them. */
static const char *canonical_name(struct arena *arena, const struct event *event,
                                  const struct terms *terms)
{
    const struct encoding *first = event->encodings;
    if (terms->is_generic)
        return event_skips_cores(event)
                   ? arena_printf(arena, "%s/%s/", first->device, terms->generic.name)
                   : terms->generic.name;
    if (event->kind != EVENT_CORE && event->encoding_count > 1)
        return encoding_name(arena, device_family(arena, first->device), first);
    struct strings names = {0};
    for (size_t i = 0; i < event->encoding_count; i++)
        strings_add(arena, &names, encoding_name(arena, first[i].device, &first[i]));
    return strings_join(arena, names, "+");
}

static const struct event_info *describe(const struct query *query, struct pmu_view view,
                                         const struct terms *terms)
{
    struct arena *arena = query->arena;
    struct entries entries = {0};
    const char *pmu = device_family(arena, view.device);
    if (terms->event)
        sysfs_describe(arena, view, terms->event, &entries);
    else if (terms->is_vendors)
        vendor_describe(arena, &terms->vendor, &entries);
    else if (terms->is_generic)
        generic_describe(arena, &terms->generic, &entries);
    else
        entries_add(arena, &entries, pmu, query->name)->description = "An event given by its terms";
    return &entries.items->info;
}

static bool place(const struct query *query, struct pmu_view view, const struct terms *terms,
                  enum event_kind kind, struct encoding *encoding)
{
    *encoding = terms->encoding;
    encoding->device = view.device;
    encoding->type = kind == EVENT_CORE ? PERF_TYPE_RAW : PERF_TYPE_MAX;
    if (!view.paper && !device_place(query->arena, kind, encoding, query->error))
        return false;
    if (terms->is_generic)
        generic_aim(query->arena, &terms->generic, encoding);
    return true;
}

/* Boxes are all alike, but each kind of core has codes of its own. */
static enum resolution spread(const struct query *query, struct pmu_view view,
                              struct strings devices, const char *text, struct terms terms,
                              struct event *event)
{
    event->encodings = ARENA_NEW(query->arena, struct encoding, devices.count);
    event->encoding_count = devices.count;
    for (size_t i = 0; i < devices.count; i++) {
        view.device = devices.items[i];
        enum resolution resolution =
            i > 0 && event->kind == EVENT_CORE
                ? terms_parse(query->arena, query->model, view, text, &terms, query->error)
                : RESOLVED;
        if (resolution != RESOLVED)
            return resolution;
        if (!place(query, view, &terms, event->kind, &event->encodings[i]))
            return RESOLVE_UNSUPPORTED;
    }
    return RESOLVED;
}

static void take_vendors(const struct record *record, struct event *event)
{
    event->scale = vendor_scale(record, &event->unit);
    if (strstr(record->fields[ITEM_TERMS], "ldlat="))
        event->doubt = "it is made for sampling, and sees only some loads";
}

enum resolution termed_resolve(const struct query *query, const struct chip *paper,
                               struct strings devices, const char *text)
{
    struct arena *arena = query->arena;
    struct pmu_view view = {devices.items[0], paper};
    struct terms terms;
    enum resolution resolution = terms_parse(arena, query->model, view, text, &terms, query->error);
    if (resolution != RESOLVED)
        return resolution;
    if (text_same(view.device, "software") &&
        (terms.is_generic ||
         generic_by_config(PERF_TYPE_SOFTWARE, terms.encoding.config, &terms.generic)))
        return generic_resolve(query, &terms.generic);

    struct event *event = query_add(query, kind_of(view), NULL, terms.encoding);
    resolution = spread(query, view, devices, text, terms, event);
    if (resolution != RESOLVED)
        return resolution;
    if (terms.event && !read_companions(query, view, terms.event, event))
        return RESOLVE_UNSUPPORTED;
    if (terms.is_vendors)
        take_vendors(&terms.vendor.record, event);
    event->canonical = canonical_name(arena, event, &terms);
    event->info = describe(query, view, &terms);
    event->foreign_model = paper ? paper->foreign : NULL;
    if (event->kind == EVENT_UNCORE)
        device_limit_boxes(arena, paper ? &generic_model : host_model(), event);
    if (event->foreign_model)
        limit_on_paper(paper, terms.is_vendors ? &terms.vendor : NULL, event);
    if (event->kind != EVENT_CORE)
        return query_set_unfiltered(query, event);
    event_note_cores(event);
    return RESOLVED;
}
