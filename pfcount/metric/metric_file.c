#include "pfcount/metric/metric_file.h"

#include <string.h>

#include "base/limits.h"
#include "base/sections.h"
#include "base/text.h"
#include "pfcount/metric/formula.h"

struct metric_reader {
    struct arena *arena;
    const char *label;
    struct metrics *metrics;
    struct metric *section; /* NULL before the first [NAME]. */
};

static bool check_name(const char *name, struct error *error)
{
    size_t length = strlen(name);
    if (length > 0 && length <= MAX_EVENT_NAME && formula_name_length(name) == length &&
        !strpbrk(name, ":="))
        return true;
    error_set(error, "'%.80s' cannot name a metric", name);
    return error_remedy(error, "begin with a letter, and go on with letters, digits, '_', '.', "
                               "and '-' before a letter");
}

static bool check_room(const struct metrics *metrics, const char *name, struct error *error)
{
    const struct metric *earlier = metrics_find(metrics, name);
    if (earlier && earlier->origin) {
        error_set(error, "metric %s is already defined (%s)", name, earlier->origin);
        return error_remedy(error, "rename or remove one of the two");
    }
    return metrics_check_count(metrics->count + 1, error);
}

struct metric *metrics_add(struct arena *arena, struct metrics *metrics, const char *name,
                           const char *origin, struct error *error)
{
    if (!check_name(name, error) || !check_room(metrics, name, error))
        return NULL;
    struct metric *metric = ARENA_PUSH(arena, metrics->items, metrics->count);
    metric->name = name;
    metric->origin = origin;
    return metric;
}

static char *without_comment(char *text)
{
    bool quoted = false;
    char *end = text;
    for (; *end && (quoted || !sections_is_comment(end)); end++)
        quoted = *end == '{' || (quoted && *end != '}');
    *end = '\0';
    return text_trim(text);
}

static struct metric *add_metric(const struct metric_reader *reader, const char *name,
                                 size_t line_number, struct error *error)
{
    const char *origin = NULL;
    if (reader->label)
        origin = arena_printf(reader->arena, "%s: line %zu", reader->label, line_number);
    return metrics_add(reader->arena, reader->metrics, name, origin, error);
}

static const char **field_named(struct metric *metric, const char *key)
{
    const struct {
        const char *key;
        const char **field;
    } fields[] = {
        {"formula", &metric->formula}, {"description", &metric->description},
        {"unit", &metric->unit},       {"note", &metric->note},
        {"model", &metric->model},     {"group", &metric->group},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (text_same(key, fields[i].key))
            return fields[i].field;
    return NULL;
}

static bool read_setting(struct metric *metric, const char *key, char *value, struct error *error)
{
    bool is_prose = text_same(key, "description") || text_same(key, "note");
    value = sections_unquote(is_prose ? value : without_comment(value));
    if (text_same(key, "share"))
        return sections_flag(value, &metric->is_share, error);
    const char **field = field_named(metric, key);
    if (!field) {
        error_set(error, "'%.80s' is not a key of [%s]", key, metric->name);
        return error_remedy(error, "the keys are formula, description, unit, note, model, group "
                                   "and share; put NAME = FORMULA lines above the first [NAME]");
    }
    if (*field)
        return error_set(error, "[%s] has its %s twice", metric->name, key);
    *field = *value ? value : NULL;
    return true;
}

static bool read_line(void *context, struct section_line line, struct error *error)
{
    struct metric_reader *reader = context;
    if (line.heading)
        return (reader->section = add_metric(reader, line.heading, line.number, error)) != NULL;
    if (!line.value || (line.has_colon && !reader->section)) {
        error_set(error, "'%.80s' is not NAME = FORMULA, [NAME] or KEY = VALUE", line.key);
        return error_remedy(error,
                            "begin a title or comment with '#'; end a continued line with '\\'");
    }
    if (reader->section)
        return read_setting(reader->section, line.key, line.value, error);
    struct metric *metric = add_metric(reader, line.key, line.number, error);
    return metric && read_setting(metric, "formula", line.value, error);
}

static bool check_formulas(const struct metrics *metrics, size_t first, struct error *error)
{
    for (size_t i = first; i < metrics->count; i++)
        if (!metrics->items[i].formula)
            return error_set(error, "%s: metric %s has no formula", metrics->items[i].origin,
                             metrics->items[i].name);
    return true;
}

bool metric_file_parse(struct arena *arena, const char *label, char *text, size_t size,
                       struct metrics *metrics, struct error *error)
{
    struct metric_reader reader = {.arena = arena, .label = label, .metrics = metrics};
    size_t first = metrics->count;
    if (!sections_read(label, text, size, read_line, &reader, error))
        return false;
    if (metrics->count == first) {
        error_set(error, "%s defines no metric", label);
        return error_remedy(error, "write a line such as: cpi = cycles / instructions");
    }
    return check_formulas(metrics, first, error);
}
