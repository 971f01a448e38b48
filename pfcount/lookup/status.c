#include "pfcount/lookup/status.h"

#include <inttypes.h>

#include "libevents/tabled.h"
#include "libevents/vendor/chip.h"
#include "pfcount/perf/probe.h"

struct lookup_status status_refused(struct arena *arena, const struct error *why)
{
    return (struct lookup_status){COUNTABLE_NO, arena_strdup(arena, why->cause),
                                  why->remedy[0] ? arena_strdup(arena, why->remedy) : NULL};
}

static struct lookup_status foreign_status(struct arena *arena, const char *model)
{
    const char *cause = arena_printf(arena, "it is an event of %s, not of this CPU", model);
    return (struct lookup_status){.countable = COUNTABLE_NO, .cause = cause};
}

struct lookup_status status_probe(struct arena *arena, struct event *event)
{
    struct error why;
    if (event->foreign_model && !vendor_table_is_hosts(event->foreign_model))
        return foreign_status(arena, event->foreign_model);
    if (event->symbol)
        return (struct lookup_status){.cause = "a symbol has an address only in a program"};
    size_t notes = event->notes.count;
    if (event_probe(arena, event, &why) != QUALITY_EXACT)
        return status_refused(arena, &why);
    return (struct lookup_status){
        COUNTABLE_YES, .cause = event->notes.count > notes ? event->notes.items[notes] : NULL};
}

static struct lookup_event examine_named(const struct query *query, const struct match *match,
                                         bool probe)
{
    struct lookup_event answer = {.info = match->entry.info};
    unsigned levels = query->modifiers.levels ? query->modifiers.levels : query->spec->levels;
    struct event_spec spec = {.name = match->choice.name, .levels = levels};
    struct events events = {0};
    struct error why;
    if (event_resolve(query->arena, &spec, query->model, &events, &why) != RESOLVED) {
        answer.status = status_refused(query->arena, &why);
        return answer;
    }
    struct event *event = events.items;
    answer.unit = event->unit;
    answer.has_encoding = event->kind != EVENT_TOOL && !event->symbol;
    answer.encoding = event->encodings[0];
    notes_append(&answer.info.notes, &event->notes);
    for (size_t i = 1; event->kind == EVENT_CORE && event->info && i < event->encoding_count; i++)
        notes_add(&answer.info.notes, "on %s, config=0x%" PRIx64 " config1=0x%" PRIx64,
                  event->encodings[i].device, event->encodings[i].config,
                  event->encodings[i].config1);
    if (event->scale != 1)
        notes_add(&answer.info.notes, "its counts are multiplied by %g", event->scale);
    answer.status = probe ? status_probe(query->arena, event)
                          : (struct lookup_status){.cause = "tracepoints are slow to close",
                                                   .remedy = "look this one up alone"};
    return answer;
}

/* Gives false if the match does not encode. */
static bool probe_match(struct query query, struct match match, struct lookup_status *status)
{
    struct events events = {0};
    struct error why;
    query.events = &events;
    query.error = &why;
    enum resolution resolution = tabled_resolve(&query, &(struct matches){&match, 1});
    *status = resolution == RESOLVED ? status_probe(query.arena, events.items)
                                     : status_refused(query.arena, &why);
    return resolution != RESOLVE_INVALID;
}

/* An event that still lacks its unit mask is tried with the first that will do. */
static struct lookup_status probe_tabled(const struct query *query, const struct match *match,
                                         const struct event_info *info)
{
    struct lookup_status status;
    if (probe_match(*query, *match, &status) || match->choice.attribute_count > 0)
        return status;
    for (size_t i = 0; i < info->mask_count; i++) {
        struct match masked = {match->entry, {info->name, &info->masks[i].name, 1}};
        if (!probe_match(*query, masked, &status))
            continue;
        if (status.countable == COUNTABLE_YES)
            status.cause =
                arena_printf(query->arena, "tried with the mask %s", info->masks[i].name);
        return status;
    }
    return (struct lookup_status){.cause = "it needs more than one unit mask or modifier"};
}

static void encode(const struct query *query, const struct match *match,
                   struct lookup_event *answer)
{
    struct event_info *info = &answer->info;
    bool is_bare = match->choice.attribute_count == 0;
    struct encoded encoded;
    struct error why;
    answer->has_encoding = match_encode(query->arena, match, query_levels(query), &encoded, &why);
    if (!answer->has_encoding) {
        notes_add(&info->notes, "%s", why.cause);
        return;
    }
    answer->encoding = encoded.encoding;
    if (is_bare && !text_same(encoded.spelling, info->name))
        notes_add(&info->notes, "the name alone means %s", encoded.spelling);
    notes_append(&info->notes, &encoded.notes);
}

struct lookup_event status_examine(const struct query *query, const struct match *match, bool probe)
{
    const struct table *table = match->entry.table;
    if (!table)
        return examine_named(query, match, probe);
    struct entry entry = match->entry;
    table_describe(query->arena, &entry, true);
    struct lookup_event answer = {.info = entry.info};
    encode(query, match, &answer);
    if (table->model->note)
        notes_add(&answer.info.notes, "%s", table->model->note);
    answer.status = table_is_hosts(table) ? probe_tabled(query, match, &entry.info)
                                          : foreign_status(query->arena, table_owner(table));
    return answer;
}
