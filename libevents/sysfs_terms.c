#include "libevents/sysfs_terms.h"

#include <string.h>

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/raw.h"

struct terms_parser {
    struct arena *arena;
    const char *device;
    struct strings formats;
    struct strings events;
    const char *unset; /* A term that an event leaves to the user, as "core=?". */
    struct terms *terms;
    struct error *error;
};

struct strings terms_events(struct arena *arena, const char *device)
{
    struct strings files;
    host_list(arena, &files, DEVICES "/%s/events", device);
    struct strings events = {files.items, 0};
    for (size_t i = 0; i < files.count; i++)
        if (!strchr(files.items[i], '.'))
            events.items[events.count++] = files.items[i];
    return events;
}

static const char *find_name(const struct strings *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_same(list->items[i], name))
            return list->items[i];
    return NULL;
}

static uint64_t *config_named(struct encoding *encoding, const char *name)
{
    if (text_same(name, "config"))
        return &encoding->config;
    if (text_same(name, "config1"))
        return &encoding->config1;
    return text_same(name, "config2") ? &encoding->config2 : NULL;
}

/* A format reads as "config:0-7,32-35": the value's low bits go into the first range. */
static bool set_field(struct terms_parser *parser, const char *field, uint64_t value)
{
    char *ranges = host_read(parser->arena, DEVICES "/%s/format/%s", parser->device, field);
    uint64_t *config = ranges ? config_named(&parser->terms->encoding, strsep(&ranges, ":")) : NULL;
    struct cpu_list bits = {0};
    if (!config || !ranges || !cpu_list_parse(parser->arena, ranges, &bits, parser->error) ||
        bits.cpus[bits.count - 1] > 63)
        return error_set(parser->error, "cannot use " DEVICES "/%s/format/%s", parser->device,
                         field);
    for (size_t i = 0; i < bits.count; i++, value >>= 1)
        *config = (*config & ~(UINT64_C(1) << bits.cpus[i])) | (value & 1) << bits.cpus[i];
    return value == 0 || error_set(parser->error, "the value of %s has more than %zu bit%s", field,
                                   bits.count, text_plural(bits.count));
}

static bool refuse_term(const struct terms_parser *parser, const char *key, bool has_value)
{
    struct strings valid = {0};
    for (size_t i = 0; i < parser->formats.count; i++)
        *ARENA_PUSH(parser->arena, valid.items, valid.count) = parser->formats.items[i];
    for (size_t i = 0; !has_value && i < parser->events.count; i++)
        *ARENA_PUSH(parser->arena, valid.items, valid.count) = parser->events.items[i];
    error_set(parser->error, "%s has no %s '%s'", parser->device,
              has_value ? "term" : "term or event", key);
    remedy_choose(parser->arena, parser->error, key, valid.items, valid.count);
    return false;
}

/* Applies KEY=VALUE, or a bare KEY as KEY=1. */
static bool apply_term(struct terms_parser *parser, char *term)
{
    const char *key = text_trim(strsep(&term, "="));
    const char *text = term ? text_trim(term) : "1";
    const char *field = find_name(&parser->formats, key);
    uint64_t *config = config_named(&parser->terms->encoding, key);
    if (term && text_same(key, "name") && *text) {
        parser->terms->label = text;
        return true;
    }
    if (!field && !config)
        return refuse_term(parser, key, term);
    uint64_t value = 0;
    if (text_same(text, "?"))
        parser->unset = key;
    else if (!text_to_u64(text, &value))
        return error_set(parser->error, "the value of %s must be a number, not '%s'", key, text);
    else if (parser->unset && text_same(parser->unset, key))
        parser->unset = NULL;
    if (field)
        return set_field(parser, field, value);
    *config = value;
    return true;
}

static bool apply_event(struct terms_parser *parser, const char *event)
{
    if (parser->terms->event)
        return error_set(parser->error, "%s and %s are two events", parser->terms->event, event);
    parser->terms->event = event;
    char *rest = host_read(parser->arena, DEVICES "/%s/events/%s", parser->device, event);
    if (!rest)
        return error_set(parser->error, "cannot read " DEVICES "/%s/events/%s", parser->device,
                         event);
    while (rest)
        if (!apply_term(parser, strsep(&rest, ",")))
            return false;
    return true;
}

static bool apply_raw_code(struct terms_parser *parser, const char *term)
{
    return !find_name(&parser->formats, term) && raw_claims(term) &&
           raw_code(parser->arena, term, &parser->terms->encoding.config);
}

/* A named event goes first, so that the other terms change it wherever they stand. */
static bool apply_all(struct terms_parser *parser, char *rest)
{
    char **others = NULL;
    size_t count = 0;
    while (rest) {
        char *term = text_trim(strsep(&rest, ","));
        const char *event = find_name(&parser->events, term);
        if (event && !apply_event(parser, event))
            return false;
        if (!event)
            *ARENA_PUSH(parser->arena, others, count) = term;
    }
    for (size_t i = 0; i < count; i++)
        if (!apply_raw_code(parser, others[i]) && !apply_term(parser, others[i]))
            return false;
    return true;
}

bool terms_parse(struct arena *arena, const char *device, const char *text, struct terms *terms,
                 struct error *error)
{
    *terms = (struct terms){0};
    struct terms_parser parser = {.arena = arena, .device = device, .terms = terms, .error = error};
    host_list(arena, &parser.formats, DEVICES "/%s/format", device);
    parser.events = terms_events(arena, device);
    if (!apply_all(&parser, arena_strdup(arena, text)))
        return false;
    if (!parser.unset)
        return true;
    error_set(error, "%s needs a value", parser.unset);
    return error_remedy(error, "add the term %s=NUMBER", parser.unset);
}
