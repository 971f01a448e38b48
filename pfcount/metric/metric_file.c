#include "pfcount/metric/metric_file.h"

#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "pfcount/metric/formula.h"

struct metric_reader {
    struct arena *arena;
    const char *label;
    char *rest;
    size_t lines_read;
    size_t line_number; /* Where the current line began. */
    struct metrics *metrics;
    struct metric *section; /* NULL before the first [NAME]. */
    struct error *error;
};

struct metric *metrics_find(const struct metrics *metrics, const char *name)
{
    for (size_t i = metrics->count; i-- > 0;)
        if (text_same(metrics->items[i].name, name))
            return &metrics->items[i];
    return NULL;
}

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
    if (metrics->count >= MAX_METRICS)
        return error_set(error, "there are more metrics than the limit of %d", MAX_METRICS);
    return true;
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

static char *next_physical_line(struct metric_reader *reader)
{
    char *line = reader->rest;
    char *end = line + strcspn(line, "\r\n");
    reader->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    reader->lines_read++;
    *end = '\0';
    return text_trim(line);
}

static bool is_comment(const char *line)
{
    return line[0] == '#' || line[0] == ';';
}

/* Joins the lines that a backslash continues. */
static char *next_line(struct metric_reader *reader)
{
    char *line = next_physical_line(reader);
    reader->line_number = reader->lines_read;
    char *end = line + strlen(line);
    while (!is_comment(line) && end > line && end[-1] == '\\') {
        const char *more = next_physical_line(reader);
        size_t length = strlen(more);
        end--;
        if (end > line && end[-1] != ' ')
            *end++ = ' ';
        memmove(end, more, length + 1);
        end += length;
    }
    return text_trim(line);
}

static char *without_comment(char *text)
{
    bool quoted = false;
    char *end = text;
    for (; *end && (quoted || !is_comment(end)); end++)
        quoted = *end == '{' || (quoted && *end != '}');
    *end = '\0';
    return text_trim(text);
}

static char *without_quotes(char *text)
{
    if ((text[0] != '"' && text[0] != '\'') || strchr(text + 1, text[0]) != strchr(text, 0) - 1)
        return text;
    text[strlen(text) - 1] = '\0';
    return text + 1;
}

static struct metric *add_metric(struct metric_reader *reader, const char *name)
{
    const char *origin = NULL;
    if (reader->label)
        origin = arena_printf(reader->arena, "%s: line %zu", reader->label, reader->line_number);
    return metrics_add(reader->arena, reader->metrics, name, origin, reader->error);
}

static bool read_heading(struct metric_reader *reader, char *line)
{
    line = without_comment(line);
    char *last = line + strlen(line) - 1;
    if (*last != ']')
        return error_set(reader->error, "expected ']' at the end of '%.80s'", line);
    *last = '\0';
    reader->section = add_metric(reader, text_trim(line + 1));
    return reader->section != NULL;
}

static bool read_flag(const char *value, bool *flag, struct error *error)
{
    *flag = text_same(value, "yes") || text_same(value, "true");
    return *flag || text_same(value, "no") || text_same(value, "false") ||
           error_set(error, "expected yes or no, not '%.80s'", value);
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
    value = without_quotes(is_prose ? value : without_comment(value));
    if (text_same(key, "share"))
        return read_flag(value, &metric->is_share, error);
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

static bool read_line(struct metric_reader *reader, char *line)
{
    if (line[0] == '\0' || is_comment(line))
        return true;
    if (line[0] == '[')
        return read_heading(reader, line);
    char *mark = strpbrk(line, "=:");
    if (!mark || (*mark == ':' && !reader->section)) {
        error_set(reader->error, "'%.80s' is not NAME = FORMULA, [NAME] or KEY = VALUE", line);
        return error_remedy(reader->error,
                            "begin a title or comment with '#'; end a continued line with '\\'");
    }
    *mark = '\0';
    const char *key = text_trim(line);
    char *value = text_trim(mark + 1);
    if (reader->section)
        return read_setting(reader->section, key, value, reader->error);
    struct metric *metric = add_metric(reader, key);
    return metric && read_setting(metric, "formula", value, reader->error);
}

static bool check_formulas(const struct metrics *metrics, size_t first, struct error *error)
{
    for (size_t i = first; i < metrics->count; i++)
        if (!metrics->items[i].formula)
            return error_set(error, "%s: metric %s has no formula", metrics->items[i].origin,
                             metrics->items[i].name);
    return true;
}

/* Text copied from a web page has them. */
static void replace_no_break_spaces(char *text)
{
    char *end = text;
    for (; *text; text++) {
        bool is_no_break = text[0] == '\xc2' && text[1] == '\xa0';
        *end++ = (char)(is_no_break ? ' ' : *text);
        text += is_no_break;
    }
    *end = '\0';
}

bool metric_file_parse(struct arena *arena, const char *label, char *text, size_t size,
                       struct metrics *metrics, struct error *error)
{
    if (memchr(text, '\0', size)) {
        error_set(error, "%s has NUL bytes, as UTF-16 and binary files do", label);
        return error_remedy(error, "save it as UTF-8 text");
    }
    replace_no_break_spaces(text);
    struct metric_reader reader = {
        .arena = arena, .label = label, .metrics = metrics, .error = error};
    reader.rest = text + text_bom_length(text);
    size_t first = metrics->count;
    while (*reader.rest)
        if (!read_line(&reader, next_line(&reader)))
            return error_context(error, "%s: line %zu", label, reader.line_number);
    if (metrics->count == first) {
        error_set(error, "%s defines no metric", label);
        return error_remedy(error, "write a line such as: cpi = cycles / instructions");
    }
    return check_formulas(metrics, first, error);
}
