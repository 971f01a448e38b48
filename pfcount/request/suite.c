#include "pfcount/request/suite.h"

#include <string.h>

#include "base/limits.h"
#include "base/sections.h"
#include "base/text.h"
#include "pfcount/request/habits.h"

enum key_rule {
    KEY_OF_CASE = 1 << 0, /* Otherwise it is for the whole suite. */
    KEY_REPEATS = 1 << 1,
    KEY_IS_LINE = 1 << 2,  /* For a shell, which has its own use for # and ;. */
    KEY_IS_KEYED = 1 << 3, /* It replaces only one that has the same name before its =. */
    KEY_REFUSED = 1 << 4,
};

static const unsigned char key_rules[OPTION_IDS] = {
    [OPT_EVENTS] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_FILTER] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_DETAILED] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_CGROUP] = KEY_REPEATS,
    [OPT_PRIV_LEVELS] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_METRICS] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_METRIC_FILE] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_FUNCTION] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_MAX_INCREASE] = KEY_OF_CASE | KEY_REPEATS,
    [OPT_PARAM] = KEY_OF_CASE | KEY_REPEATS | KEY_IS_KEYED,
    [OPT_SHELL] = KEY_OF_CASE | KEY_IS_LINE,
    [OPT_SETUP] = KEY_OF_CASE | KEY_IS_LINE,
    [OPT_PREPARE] = KEY_OF_CASE | KEY_IS_LINE,
    [OPT_CLEANUP] = KEY_OF_CASE | KEY_IS_LINE,
    [OPT_TOPDOWN] = KEY_OF_CASE,
    [OPT_SPLIT] = KEY_OF_CASE,
    [OPT_SWITCH_TIMEOUT] = KEY_OF_CASE,
    [OPT_PER_TASK] = KEY_OF_CASE,
    [OPT_NO_INHERIT] = KEY_OF_CASE,
    [OPT_WAIT_ALL] = KEY_OF_CASE,
    [OPT_SESSION_TIMEOUT] = KEY_OF_CASE,
    [OPT_START_DELAY] = KEY_OF_CASE,
    [OPT_REGIONS] = KEY_OF_CASE,
    [OPT_FUNCTION_CHILDREN] = KEY_OF_CASE,
    [OPT_EXEC_PATTERN] = KEY_OF_CASE,
    [OPT_EXEC_EXCLUSION] = KEY_OF_CASE,
    [OPT_CODE_START] = KEY_OF_CASE,
    [OPT_CODE_STOP] = KEY_OF_CASE,
    [OPT_DATA_START] = KEY_OF_CASE,
    [OPT_DATA_STOP] = KEY_OF_CASE,
    [OPT_CODE_REPEAT] = KEY_OF_CASE,
    [OPT_REPEAT] = KEY_OF_CASE,
    [OPT_TIME_BUDGET] = KEY_OF_CASE,
    [OPT_WARMUP] = KEY_OF_CASE,
    [OPT_NO_SHELL] = KEY_OF_CASE,
    [OPT_IGNORE_FAILURE] = KEY_OF_CASE,
    [OPT_NO_OUTPUT] = KEY_OF_CASE,
    [OPT_ENV] = KEY_REPEATS | KEY_IS_KEYED,
    [OPT_TAG] = KEY_REPEATS | KEY_IS_KEYED,
    [OPT_EXPORT] = KEY_REPEATS,
    [OPT_NAME] = KEY_REFUSED,
    [OPT_SUITE] = KEY_REFUSED,
    [OPT_PRINT_INTERVAL] = KEY_REFUSED,
    [OPT_RECONCILE] = KEY_REFUSED,
    [OPT_REPLAY] = KEY_REFUSED,
    [OPT_TRACE] = KEY_REFUSED,
    [OPT_REPORT] = KEY_REFUSED,
    [OPT_HISTORY] = KEY_REFUSED,
    [OPT_EVENT_INFO] = KEY_REFUSED,
    [OPT_LIST] = KEY_REFUSED,
    [OPT_LONG_LIST] = KEY_REFUSED,
    [OPT_HOST_INFO] = KEY_REFUSED,
    [OPT_SELF_TEST] = KEY_REFUSED,
    [OPT_IMPORT] = KEY_REFUSED,
    [OPT_HELP] = KEY_REFUSED,
    [OPT_VERSION] = KEY_REFUSED,
};

struct suite_reader {
    struct arena *arena;
    const char *label;
    struct suite *suite;
};

static char *without_comment(char *text)
{
    char *quote = text[0] == '"' || text[0] == '\'' ? strchr(text + 1, text[0]) : NULL;
    char *end = quote ? quote : text;
    while (*end && !((*end == ' ' || *end == '\t') && sections_is_comment(end + 1)))
        end++;
    *end = '\0';
    return text_trim(text);
}

static const struct option_info *option_of_key(struct arena *arena, const char *typed,
                                               struct error *error)
{
    char *key = text_lower(arena, typed + strspn(typed, "-"));
    for (char *at = key; (at = strpbrk(at, "_ ")); at++)
        *at = '-';
    struct nearest nearest = {.typed = key};
    nearest_offer(&nearest, "command");
    for (const struct option_info *option = options; option < options + option_count; option++)
        if (strcmp(strcmp(key, "command") == 0 ? "shell" : key, option->name) == 0)
            return option;
    for (size_t i = 0; i < option_count; i++)
        if (!(key_rules[options[i].id] & KEY_REFUSED))
            nearest_offer(&nearest, options[i].name);
    error_set(error, "'%.80s' is not a key", typed);
    if (nearest.best[0])
        error_remedy(error, "did you mean %s?", nearest.best);
    else
        error_remedy(error, "the keys are command and the long options' names; begin a title or "
                            "comment with '#', and end a continued line with '\\'");
    return NULL;
}

static bool check_place(const struct suite *suite, const struct arguments *so_far,
                        enum option_id id, const char *key, struct error *error)
{
    if (key_rules[id] & KEY_REFUSED) {
        error_set(error, "%s cannot be set in a suite", key);
        return error_remedy(error, id == OPT_NAME ? "a case is named by its [heading]"
                                                  : "use it in a call of its own");
    }
    if (suite->section_count > 0 && !(key_rules[id] & KEY_OF_CASE)) {
        error_set(error, "%s is for the whole suite, not for one case", key);
        return error_remedy(error, "move it above the first [NAME]");
    }
    for (size_t i = 0; i < so_far->count && !(key_rules[id] & KEY_REPEATS); i++) {
        if (so_far->items[i].id == id) {
            error_set(error, "%s is set twice", key);
            return error_remedy(error, "remove one, or put a [NAME] between them");
        }
    }
    return so_far->count < MAX_SUITE_SETTINGS ||
           error_set(error, "there are more settings than the limit of %d", MAX_SUITE_SETTINGS);
}

static bool read_value(const struct option_info *option, char *value, struct argument *argument,
                       struct error *error)
{
    bool is_optional = option->traits & MAY_OMIT_ARGUMENT;
    bool is_on = true;
    if (!value)
        return !option->argument || is_optional || error_set(error, "it needs = and a value");
    value = sections_unquote(key_rules[option->id] & KEY_IS_LINE ? value : without_comment(value));
    bool is_level = option->id == OPT_TOPDOWN && strcmp(value, "1") == 0;
    if ((!option->argument || is_optional) && !is_level && sections_flag(value, &is_on, error)) {
        argument->is_off = !is_on;
        return true;
    }
    argument->text = value;
    return option->argument &&
           (value[0] || option->id != OPT_SHELL || error_set(error, "it is empty"));
}

static bool read_line(void *context, struct section_line line, struct error *error)
{
    const struct suite_reader *reader = context;
    struct suite *suite = reader->suite;
    struct argument argument = {
        OPT_NAME, line.heading,
        .origin = arena_printf(reader->arena, "%s: line %zu", reader->label, line.number)};
    if (line.heading && suite->section_count == MAX_CASES)
        return error_set(error, "there are more cases than the limit of %d", MAX_CASES);
    if (line.heading)
        ARENA_PUSH(reader->arena, suite->sections, suite->section_count)->origin = argument.origin;
    struct arguments *arguments = suite->section_count > 0
                                      ? &suite->sections[suite->section_count - 1].arguments
                                      : &suite->settings;
    if (!line.heading) {
        const char *key = without_comment(line.key);
        const struct option_info *option = option_of_key(reader->arena, key, error);
        if (!option || !check_place(suite, arguments, option->id, key, error))
            return false;
        argument.id = option->id;
        if (!read_value(option, line.value, &argument, error))
            return error_context(error, "%s", key);
        argument = habit_translate(reader->arena, option, argument);
    }
    arguments_add(reader->arena, arguments, argument);
    return true;
}

bool suite_parse(struct arena *arena, const char *label, char *text, size_t size,
                 struct suite *suite, struct error *error)
{
    *suite = (struct suite){0};
    if (!sections_read(label, text, size, read_line, &(struct suite_reader){arena, label, suite},
                       error))
        return false;
    if (suite->section_count > 0)
        return true;
    error_set(error, "%s has no case", label);
    return error_remedy(error, "write [NAME], and under it: command = LINE");
}

/* Some options are ways to say one thing, or go with another. */
static bool replaces(struct argument above, struct argument below)
{
    if ((above.id == OPT_EVENTS && (below.id == OPT_PRIV_LEVELS || below.id == OPT_FILTER)) ||
        (above.id == OPT_FORMAT && below.id == OPT_SEPARATOR) ||
        (above.id == OPT_SEPARATOR && below.id == OPT_FORMAT) ||
        (above.id == OPT_REPEAT && below.id == OPT_TIME_BUDGET && !text_same(above.text, "auto")))
        return true;
    if (above.id != below.id || !(key_rules[above.id] & KEY_IS_KEYED))
        return above.id == below.id;
    size_t length = strcspn(above.text, " =");
    return length == strcspn(below.text, " =") && strncmp(above.text, below.text, length) == 0;
}

struct arguments suite_overlay(struct arena *arena, const struct arguments *below,
                               const struct arguments *above)
{
    struct arguments all = {0};
    for (size_t i = 0; i < below->count; i++) {
        bool is_replaced = false;
        for (size_t j = 0; j < above->count; j++)
            is_replaced |= replaces(above->items[j], below->items[i]);
        if (!is_replaced)
            arguments_add(arena, &all, below->items[i]);
    }
    for (size_t i = 0; i < above->count; i++)
        arguments_add(arena, &all, above->items[i]);
    return all;
}
