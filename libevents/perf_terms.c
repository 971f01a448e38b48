#include "libevents/perf_terms.h"

#include <string.h>

#include "base/text.h"
#include "libevents/sysfs.h"

/* Those that shape samples change no count. */
static const char *const ignored[] = {
    "period",          "freq",        "time",      "call-graph",   "stack-size",
    "max-stack",       "nr",          "overwrite", "no-overwrite", "aux-output",
    "aux-sample-size", "branch_type", "metric-id", "inherit",
};

static const struct {
    const char *key, *cause, *remedy;
} refused[] = {
    {"no-inherit", "one event cannot be kept from the command's children",
     "use --no-inherit for all"},
    {"percore", "one event cannot be summed by core",
     "count with -a, which has a row for each CPU"},
    {"config3", "only PMUs that sample or trace have a config3", "leave it out"},
};

static size_t term_length(const char *text, const char *end)
{
    bool is_quoted = false;
    const char *at = text;
    for (; at < end && (is_quoted || *at != ','); at++)
        is_quoted ^= *at == '\'';
    return (size_t)(at - text);
}

static const char *without_quotes(struct arena *arena, const char *text)
{
    size_t length = strlen(text);
    bool is_quoted = length >= 2 && text[0] == '\'' && text[length - 1] == '\'';
    return is_quoted ? arena_strndup(arena, text + 1, length - 2) : text;
}

static bool take_term(struct query *query, const char *term, struct strings *kept)
{
    char *value = arena_strdup(query->arena, term);
    const char *key = text_trim(strsep(&value, "="));
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (text_same(key, refused[i].key)) {
            error_set(query->error, "%s", refused[i].cause);
            return error_remedy(query->error, "%s", refused[i].remedy);
        }
    }
    if (text_same(key, "name")) {
        query->label = value ? without_quotes(query->arena, text_trim(value)) : "";
        return *query->label || error_set(query->error, "name= needs a label");
    }
    bool is_ignored = !*key && !value;
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        is_ignored |= text_same(key, ignored[i]);
    if (!is_ignored)
        strings_add(query->arena, kept, term);
    return true;
}

bool perf_terms_take(struct query *query)
{
    struct arena *arena = query->arena;
    const char *open = NULL;
    const char *close = NULL;
    if (!terms_span(query->name, &open, &close) || !close)
        return true;
    struct strings kept = {0};
    for (const char *at = open + 1; at < close; at += term_length(at, close) + 1)
        if (!take_term(query, arena_strndup(arena, at, term_length(at, close)), &kept))
            return false;
    const char *head = arena_strndup(arena, query->name, (size_t)(open - query->name));
    const struct chip *paper = NULL;
    if (kept.count > 0 || !*head || close[1] ||
        (!generic_event_name(head) && sysfs_devices(query, head, &paper).count > 0))
        query->name = arena_printf(arena, "%s/%s%s", head, strings_join(arena, kept, ","), close);
    else
        query->name = modifiers_strip(arena, head, &query->modifiers);
    return true;
}
