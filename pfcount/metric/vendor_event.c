#include "pfcount/metric/vendor_event.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "libevents/event.h"
#include "libevents/vendor/items.h"

/* PMU@TERMS@MODIFIERS, or TERMS:MODIFIERS. */
struct name_parts {
    const char *pmu; /* May be NULL. */
    const char *terms;
    const char *modifiers;
};

static char *unescaped(const struct formula_site *site, const char *name)
{
    char *text = arena_alloc(site->arena, strlen(name) + 1, sizeof "4294967295");
    char *end = text;
    for (; *name; name++) {
        name += name[0] == '\\' && name[1];
        if (*name == '?')
            end = stpcpy(end, arena_printf(site->arena, "%u", site->instance));
        else if (*name != '{' && *name != '}')
            *end++ = *name;
    }
    return text;
}

static struct name_parts parts_of(const struct formula_site *site, const char *name)
{
    char *rest = unescaped(site, name);
    struct name_parts parts = {.pmu = strchr(rest, '@') ? strsep(&rest, "@") : NULL};
    parts.terms = strsep(&rest, parts.pmu ? "@" : ":");
    parts.modifiers = rest ? rest + (*rest == ':') : "";
    const struct core_kind *kind = site->kind;
    if (kind && parts.pmu &&
        (text_same(parts.pmu, CORE_UNIT) || text_same(parts.pmu, kind->unit) ||
         text_begins(parts.pmu, "armv8_pmuv3")))
        parts.pmu = kind->device;
    return parts;
}

static const char *spelt(struct arena *arena, struct name_parts parts)
{
    if (parts.pmu)
        return arena_printf(arena, "%s/%s/%s", parts.pmu, parts.terms, parts.modifiers);
    return arena_printf(arena, "%s%s%s", parts.terms, *parts.modifiers ? ":" : "", parts.modifiers);
}

static const struct event *resolved(const struct formula_site *site, struct name_parts parts)
{
    struct event_spec *spec = ARENA_NEW(site->arena, struct event_spec, 1);
    struct events events = {0};
    struct error unused;
    *spec = (struct event_spec){.name = spelt(site->arena, parts), .is_spare = true};
    return event_resolve(site->arena, spec, site->setting->model, &events, &unused) == RESOLVED
               ? events.items
               : NULL;
}

/* On a hybrid, a bare name would be summed over the kinds of core. */
static const struct event *locate(const struct formula_site *site, struct name_parts *parts)
{
    if (!parts->pmu && site->kind && site->chip->kind_count > 1) {
        struct name_parts own = {site->kind->device, parts->terms, parts->modifiers};
        const struct event *event = resolved(site, own);
        if (event) {
            *parts = own;
            return event;
        }
    }
    return resolved(site, *parts);
}

size_t vendor_event_sources(const struct formula_site *site, const char *name)
{
    struct name_parts parts = parts_of(site, name);
    const struct event *event = locate(site, &parts);
    return event ? event->encoding_count : 0;
}

static const char *latency_of(const struct formula_site *site, struct name_parts parts,
                              struct reservations *reservations)
{
    struct vendor_item item;
    bool is_known = site->kind &&
                    vendor_event_on(site->chip, site->kind->device, parts.terms, &item) &&
                    *item.record.fields[ITEM_LATENCY];
    if (!is_known) {
        reservations->lack =
            arena_printf(site->arena, "it needs the latency of %s, which only sampling can measure",
                         parts.terms);
        return "0";
    }
    reservations->doubt = "takes the vendor's typical latency";
    return arena_printf(site->arena, "%.17g", strtod(item.record.fields[ITEM_LATENCY], NULL));
}

const char *vendor_event_formula(const struct formula_site *site, const char *name,
                                 struct reservations *reservations)
{
    struct arena *arena = site->arena;
    struct name_parts parts = parts_of(site, name);
    if (strchr(parts.modifiers, 'R'))
        return latency_of(site, parts, reservations);
    const char *confined = strstr(parts.terms, ",cpu=");
    if (confined) {
        parts.terms = arena_strndup(arena, parts.terms, (size_t)(confined - parts.terms));
        reservations->doubt = "takes the time on every kind of core";
    }
    if (text_equal(parts.pmu, "power"))
        reservations->doubt = "its formula takes the CPU's own unit of energy for Linux's";
    const struct event *event = locate(site, &parts);
    const char *braced = arena_printf(arena, "{%s}", spelt(arena, parts));
    reservations->has_kernel_level = text_equal(parts.modifiers, "k");
    if (!event)
        return braced;
    reservations->has_uncore = event->kind == EVENT_UNCORE;
    reservations->has_own = event->kind != EVENT_UNCORE && event->kind != EVENT_TOOL;
    if (event->kind == EVENT_TOOL && text_equal(event->unit, "ns"))
        return arena_printf(arena, "%s / 1e9", braced);
    double factor =
        (site->wants_scales ? event->scale : 1) / (site->setting->is_replayed ? 1 : event->scale);
    return factor == 1 ? braced : arena_printf(arena, "%s * %.17g", braced, factor);
}
