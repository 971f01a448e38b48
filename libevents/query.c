#include "libevents/query.h"

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/vendor/chip.h"

static bool is_hosts(const struct cpu_model *model)
{
    return !model || model == &generic_model ||
           (model->vendor_table && !model->libpfm_core && !chip_on_paper(model));
}

struct query query_make(struct arena *arena, const struct event_spec *spec,
                        const struct cpu_model *model, struct events *events, struct error *error)
{
    struct query query = {
        .arena = arena,
        .spec = spec,
        .model = is_hosts(model) ? NULL : model,
        .events = events,
        .error = error,
    };
    query.name = modifiers_strip(arena, spec->name, &query.modifiers);
    if (spec->group_modifiers)
        modifiers_parse(spec->group_modifiers, &query.modifiers);
    return query;
}

unsigned query_levels(const struct query *query)
{
    const struct modifiers *modifiers = &query->modifiers;
    unsigned levels = modifiers->levels ? modifiers->levels : query->spec->levels;
    return (levels ? levels : LEVEL_USER) & ~modifiers->levels_off;
}

struct event *query_add(const struct query *query, enum event_kind kind, const char *canonical,
                        struct encoding encoding)
{
    const struct modifiers *modifiers = &query->modifiers;
    struct event *event = ARENA_PUSH(query->arena, query->events->items, query->events->count);
    *event = (struct event){
        .name = query->label ? query->label : query->spec->name,
        .is_labelled = query->label != NULL,
        .canonical = canonical,
        .spec = query->spec,
        .kind = kind,
        .levels = query_levels(query),
        .levels_asked = modifiers->levels || modifiers->levels_off || query->spec->levels,
        .exclude_guest = modifiers->host && !modifiers->guest,
        .exclude_host = modifiers->guest && !modifiers->host,
        .is_pinned = modifiers->pinned,
        .is_exclusive = modifiers->exclusive,
        .is_weak = modifiers->weak,
        .leaves_out_idle = modifiers->leaves_out_idle,
        .scale = 1,
        .notes = {.arena = query->arena},
    };
    *ARENA_PUSH(query->arena, event->encodings, event->encoding_count) = encoding;
    return event;
}

void event_set_kernel_only(struct event *event)
{
    if (!event->levels_asked)
        event->levels = LEVEL_ALL;
    event->ignores_levels = event->levels & LEVEL_KERNEL;
    if (!event->ignores_levels)
        notes_add(&event->notes, "%s happens in the kernel, so it reads 0 without the level k",
                  event->name);
}

enum resolution query_set_unfiltered(const struct query *query, struct event *event)
{
    const unsigned both = LEVEL_USER | LEVEL_KERNEL;
    bool narrowed = event->levels_asked && (event->levels & both) != both;
    struct modifiers own = {0};
    modifiers_strip(query->arena, query->spec->name, &own);
    if ((narrowed && (own.levels || own.levels_off)) || own.guest != own.host) {
        error_set(query->error, "its PMU cannot tell levels apart");
        error_remedy(query->error, "leave the modifier out");
        return RESOLVE_INVALID;
    }
    if (narrowed)
        notes_add(&event->notes, "%s counts at every level: its PMU cannot tell them apart",
                  event->name);
    event->levels = LEVEL_ALL;
    event->ignores_levels = true;
    event->exclude_guest = event->exclude_host = false;
    return RESOLVED;
}

bool event_skips_cores(const struct event *event)
{
    return event->kind == EVENT_CORE && event->encodings->cpus.count > 0 &&
           event->encoding_count < devices_hybrid()->count;
}

void event_note_cores(struct event *event)
{
    struct strings devices = {0};
    for (size_t i = 0; i < event->encoding_count; i++)
        strings_add(event->notes.arena, &devices, event->encodings[i].device);
    if (event_skips_cores(event))
        notes_add(&event->notes, "%s counts only on the CPUs of %s", event->name,
                  strings_join(event->notes.arena, devices, " and "));
}

enum resolution query_lacks_boxes(const struct query *query, const char *device)
{
    error_set(query->error, "the kernel shows no PMU named %s", device);
    error_remedy(query->error, "load its driver (intel-uncore, amd-uncore or rapl); a virtual "
                               "machine usually has no such PMU");
    return RESOLVE_UNSUPPORTED;
}

enum resolution query_is_ambiguous(const struct query *query, struct strings spellings)
{
    error_set(query->error, "several PMUs have this event");
    remedy_choose(query->arena, query->error, "", spellings.items, spellings.count);
    return RESOLVE_INVALID;
}

enum resolution query_fail(const struct query *query, enum resolution resolution,
                           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set(query->error, "%s", arena_vprintf(query->arena, format, arguments));
    va_end(arguments);
    return resolution;
}

void remedy_choose(struct arena *arena, struct error *error, const char *typed,
                   const char *const *names, size_t count)
{
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; i < count; i++)
        nearest_offer(&nearest, names[i]);
    const char *all = text_join(arena, names, count, ", ");
    if (nearest.best[0] && count > 1)
        error_remedy(error, "did you mean %s? Choose from %s", nearest.best, all);
    else if (count > 0)
        error_remedy(error, "choose from %s", all);
}
