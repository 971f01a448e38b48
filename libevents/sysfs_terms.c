#include "libevents/sysfs_terms.h"

#include <string.h>

#include "base/text.h"
#include "libevents/devices.h"
#include "libevents/raw.h"

struct terms_parser {
    struct arena *arena;
    const struct cpu_model *model;
    struct pmu_view view;
    struct strings unset; /* The terms that an event leaves to the user, as "core=?". */
    const char *named;
    bool is_unsupported; /* The failure is this kernel's, and not the user's. */
    struct terms *terms;
    struct error *error;
};

/* Most names are typed as the file is called, which spares listing the folder. */
static const char *find_file(const struct terms_parser *parser, const char *folder,
                             const char *name, char **contents)
{
    if (!*name || strpbrk(name, "./"))
        return NULL;
    *contents = view_read(parser->arena, parser->view, folder, name);
    if (*contents)
        return name;
    name = strings_find(view_list(parser->arena, parser->view, folder), name);
    *contents = name ? view_read(parser->arena, parser->view, folder, name) : NULL;
    return name;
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
static bool set_field(struct terms_parser *parser, const char *field, char *ranges, uint64_t value)
{
    uint64_t *config = ranges ? config_named(&parser->terms->encoding, strsep(&ranges, ":")) : NULL;
    struct cpu_list bits = {0};
    if (!config || !ranges || !cpu_list_parse(parser->arena, ranges, &bits, parser->error) ||
        bits.cpus[bits.count - 1] > 63)
        return error_set(parser->error, "cannot use " DEVICES "/%s/format/%s", parser->view.device,
                         field);
    for (size_t i = 0; i < bits.count; i++, value >>= 1)
        *config = (*config & ~(UINT64_C(1) << bits.cpus[i])) | (value & 1) << bits.cpus[i];
    return value == 0 || error_set(parser->error, "the value of %s has more than %zu bit%s", field,
                                   bits.count, text_plural(bits.count));
}

static bool refuse_term(const struct terms_parser *parser, const char *key, bool has_value)
{
    struct strings valid = view_list(parser->arena, parser->view, "format");
    struct strings events = view_list(parser->arena, parser->view, "events");
    for (size_t i = 0; !has_value && i < events.count; i++)
        strings_add(parser->arena, &valid, events.items[i]);
    error_set(parser->error, "%s has no %s '%s'", parser->view.device,
              has_value ? "term" : "term or event", key);
    remedy_choose(parser->arena, parser->error, key, valid.items, valid.count);
    return false;
}

static void forget_unset(struct strings *unset, const char *key)
{
    size_t kept = 0;
    for (size_t i = 0; i < unset->count; i++)
        if (!text_same(unset->items[i], key))
            unset->items[kept++] = unset->items[i];
    unset->count = kept;
}

/* Applies KEY=VALUE, or a bare KEY as KEY=1. */
static bool apply_term(struct terms_parser *parser, const char *term)
{
    char *rest = arena_strdup(parser->arena, term);
    const char *key = text_trim(strsep(&rest, "="));
    const char *text = rest ? text_trim(rest) : "1";
    uint64_t *config = config_named(&parser->terms->encoding, key);
    char *ranges = NULL;
    const char *field = config ? NULL : find_file(parser, "format", key, &ranges);
    /* The tables say cmask of the boxes too, where a server's drivers say thresh. */
    if (!field && text_same(key, "cmask"))
        field = find_file(parser, "format", "thresh", &ranges);
    if (!field && !config && !rest && raw_claims(key))
        return raw_code(parser->arena, key, &parser->terms->encoding.config, parser->error);
    if (!field && !config)
        return text_same(key, "period") || refuse_term(parser, key, rest);

    uint64_t value = 0;
    forget_unset(&parser->unset, key);
    if (text_same(text, "?"))
        strings_add(parser->arena, &parser->unset, key);
    else if (!text_to_u64(text, &value))
        return error_set(parser->error, "the value of %s must be a number, not '%s'", key, text);
    if (field)
        return set_field(parser, field, ranges, value);
    *config = value;
    return true;
}

static bool apply_each(struct terms_parser *parser, struct strings terms)
{
    for (size_t i = 0; i < terms.count; i++)
        if (!apply_term(parser, terms.items[i]))
            return false;
    return true;
}

static bool find_vendors(const struct terms_parser *parser, const char *name,
                         struct vendor_item *item)
{
    const struct chip *chip = parser->view.paper ? parser->view.paper : chip_of(parser->model);
    return chip && vendor_event_on(chip, parser->view.device, name, item);
}

static bool apply_vendors(struct terms_parser *parser, const struct vendor_item *item)
{
    const char *terms = item->record.fields[ITEM_TERMS];
    parser->terms->is_vendors = true;
    parser->terms->vendor = *item;
    if (*terms && apply_each(parser, strings_split(parser->arena, terms, ",")))
        return true;
    parser->is_unsupported = true;
    if (!*terms)
        return error_set(parser->error, "%s", item->record.fields[ITEM_NOTE]);
    error_context(parser->error, "the kernel's driver cannot take %s", terms);
    return error_remedy(parser->error, "use a later kernel; a hypervisor may also hide the field");
}

/* On paper, a file may name a vendor's event. */
static bool apply_file(struct terms_parser *parser, const char *event, const char *contents)
{
    struct vendor_item item;
    parser->terms->event = event;
    if (!contents)
        return error_set(parser->error, "cannot read " DEVICES "/%s/events/%s", parser->view.device,
                         event);
    if (parser->view.paper && find_vendors(parser, contents, &item))
        return apply_vendors(parser, &item);
    return apply_each(parser, strings_split(parser->arena, contents, ","));
}

/* Its file, if it must have one: the kernel's own mapping takes no further terms. */
static bool apply_generic(struct terms_parser *parser, const struct generic_event *generic,
                          bool is_alone)
{
    const char *const names[] = {generic->name, generic->alias, generic->arm_name};
    for (size_t i = 0; (!is_alone || parser->view.paper) && i < COUNT_OF(names); i++) {
        char *contents = NULL;
        if (names[i] && find_file(parser, "events", names[i], &contents))
            return apply_file(parser, names[i], contents);
    }
    parser->terms->is_generic = true;
    parser->terms->generic = *generic;
    if (is_alone)
        return true;
    error_set(parser->error, "%s has no code for %s that terms could change", parser->view.device,
              generic->name);
    return error_remedy(parser->error, "leave the terms out, or name the CPU's own event");
}

static bool suits_device(const struct generic_event *generic, struct pmu_view view)
{
    if (generic->kind == EVENT_SOFTWARE)
        return text_same(view.device, "software");
    return generic->kind == EVENT_CORE && (view.paper ? chip_kind(view.paper, view.device) != NULL
                                                      : device_kind(view.device) == EVENT_CORE);
}

/* Sets `is_event` unless the word is no event's name. */
static bool apply_event(struct terms_parser *parser, const char *word, bool is_alone,
                        bool *is_event)
{
    char *contents = NULL;
    struct generic_event generic;
    struct vendor_item item;
    const char *file = find_file(parser, "events", word, &contents);
    bool is_generic =
        !file && generic_by_name(word, &generic) && suits_device(&generic, parser->view);
    *is_event = file || is_generic ||
                (!raw_claims(word) && !find_file(parser, "format", word, &contents) &&
                 find_vendors(parser, word, &item));
    if (!*is_event)
        return true;
    if (parser->named)
        return error_set(parser->error, "%s and %s are two events", parser->named, word);
    parser->named = word;
    if (file)
        return apply_file(parser, file, contents);
    return is_generic ? apply_generic(parser, &generic, is_alone) : apply_vendors(parser, &item);
}

/* A named event goes first, so that the other terms change it wherever they stand. */
static bool apply_all(struct terms_parser *parser, struct strings all)
{
    struct strings others = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *word =
            all.items[i] + (text_begins(all.items[i], "event=") ? strlen("event=") : 0);
        bool is_event = false;
        uint64_t number = 0;
        if (!strchr(word, '=') && !text_to_u64(word, &number) &&
            !apply_event(parser, word, all.count == 1, &is_event))
            return false;
        if (!is_event)
            strings_add(parser->arena, &others, all.items[i]);
    }
    return apply_each(parser, others);
}

enum resolution terms_parse(struct arena *arena, const struct cpu_model *model,
                            struct pmu_view view, const char *text, struct terms *terms,
                            struct error *error)
{
    *terms = (struct terms){0};
    struct terms_parser parser = {arena, model, view, .terms = terms, .error = error};
    if (!apply_all(&parser, strings_split(arena, text, ",")))
        return parser.is_unsupported ? RESOLVE_UNSUPPORTED : RESOLVE_INVALID;
    if (parser.unset.count == 0)
        return RESOLVED;
    bool is_one = parser.unset.count == 1;
    error_set(error, "%s need%s a value", strings_join(arena, parser.unset, " and "),
              is_one ? "s" : "");
    error_remedy(error, "add the term%s %s=NUMBER", is_one ? "" : "s",
                 strings_join(arena, parser.unset, "=NUMBER,"));
    return RESOLVE_INVALID;
}
