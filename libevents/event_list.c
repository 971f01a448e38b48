#include "libevents/event_list.h"

#include <ctype.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "libevents/modifiers.h"

struct list_parser {
    struct arena *arena;
    const char *at;
    struct event_specs *specs;
    struct error *error;
};

static void skip_spaces(struct list_parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool take(struct list_parser *parser, char wanted)
{
    skip_spaces(parser);
    if (*parser->at != wanted)
        return false;
    parser->at++;
    return true;
}

/* The commas between the slashes of pmu/a=1,b=2/ belong to the name. */
static size_t word_length(const char *text)
{
    size_t length = strcspn(text, ",{}");
    const char *open = NULL;
    const char *close = NULL;
    if (!memchr(text, '/', length) || !terms_span(text, &open, &close))
        return length;
    if (!close ||
        (memchr(open, '}', (size_t)(close - open)) && !memchr(open, '\'', (size_t)(close - open))))
        return (size_t)(open - text) + strcspn(open, "{}");
    return (size_t)(close - text) + strcspn(close, ",{}");
}

static const char *take_word(struct list_parser *parser)
{
    skip_spaces(parser);
    size_t length = word_length(parser->at);
    const char *word = text_trim(arena_strndup(parser->arena, parser->at, length));
    parser->at += length;
    return word;
}

static bool refuse(const struct list_parser *parser, const char *wanted)
{
    if (*parser->at)
        error_set(parser->error, "expected %s before '%.40s'", wanted, parser->at);
    else
        error_set(parser->error, "expected %s at the end", wanted);
    error_context(parser->error, "bad event list");
    return error_remedy(parser->error, "write it as in cycles,{branches,branch-misses}:u");
}

static bool parse_event(struct list_parser *parser, unsigned group)
{
    const char *name = take_word(parser);
    if (!*name)
        return refuse(parser, "an event");
    if (strlen(name) > MAX_EVENT_NAME)
        return error_set(parser->error, "the event name '%.40s...' is longer than %d bytes", name,
                         MAX_EVENT_NAME);
    if (parser->specs->count >= MAX_EVENTS)
        return error_set(parser->error, "more than %d events", MAX_EVENTS);
    *ARENA_PUSH(parser->arena, parser->specs->items, parser->specs->count) =
        (struct event_spec){.name = name, .group = group};
    return true;
}

static bool parse_group_modifiers(struct list_parser *parser, size_t first)
{
    const char *text = take_word(parser);
    struct modifiers unused = {0};
    if (!modifiers_parse(text, &unused))
        return modifiers_refuse(text, parser->error);
    for (size_t i = first; i < parser->specs->count; i++)
        parser->specs->items[i].group_modifiers = text;
    return true;
}

static bool parse_group(struct list_parser *parser)
{
    size_t first = parser->specs->count;
    do {
        if (!parse_event(parser, (unsigned)first + 1))
            return false;
    } while (take(parser, ','));
    if (!take(parser, '}'))
        return refuse(parser, "'}'");
    return !take(parser, ':') || parse_group_modifiers(parser, first);
}

/* perf lets a group have a name, which nothing shows. */
static bool take_group_start(struct list_parser *parser)
{
    skip_spaces(parser);
    const char *after = parser->at;
    while (isalnum((unsigned char)*after) || *after == '_')
        after++;
    if (*after == '{')
        parser->at = after;
    return take(parser, '{');
}

bool event_list_parse(struct arena *arena, const char *text, struct event_specs *specs,
                      struct error *error)
{
    struct list_parser parser = {arena, text, specs, error};
    do {
        if (!(take_group_start(&parser) ? parse_group(&parser) : parse_event(&parser, 0)))
            return false;
    } while (take(&parser, ','));
    return !*parser.at || refuse(&parser, "a comma");
}

const char *levels_letters(unsigned levels)
{
    static const char *const letters[] = {NULL, "u", "k", "uk", "h", "uh", "kh", "ukh"};
    return letters[levels & LEVEL_ALL];
}
