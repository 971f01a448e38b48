#include "pfcount/request/request.h"

#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/request/values.h"

struct parser {
    struct arena *arena;
    struct request *request;
    struct job *job;
    struct error *error;
};

static void add_command(struct parser *parser, struct command command)
{
    *ARENA_PUSH(parser->arena, parser->job->cases.items, parser->job->cases.count) = command;
}

static bool add_events(struct parser *parser, const char *text)
{
    struct selection *selection = &parser->job->selection;
    size_t first = selection->events.count;
    if (!event_list_parse(parser->arena, text, &selection->events, parser->error))
        return false;
    for (size_t i = first; i < selection->events.count; i++)
        selection->events.items[i].list = selection->list_count;
    selection->list_count++;
    return true;
}

static bool set_levels(struct parser *parser, const char *text)
{
    struct selection *selection = &parser->job->selection;
    if (selection->list_count > 0)
        return value_levels(text, selection->list_count - 1, &selection->events, parser->error);
    parser->request->early_levels = text;
    return true;
}

/* Several hold together, as in perf. */
static bool add_filter(struct parser *parser, const char *text)
{
    const struct event_specs *events = &parser->job->selection.events;
    if (events->count == 0) {
        error_set(parser->error, "no event comes before it");
        return error_remedy(parser->error,
                            "write it like -e syscalls:sys_enter_write --filter 'fd == 1'");
    }
    const char **filter = &events->items[events->count - 1].filter;
    *filter = *filter ? arena_printf(parser->arena, "(%s) && (%s)", *filter, text) : text;
    return strlen(*filter) <= MAX_EVENT_NAME ||
           error_set(parser->error, "it is longer than %d bytes", MAX_EVENT_NAME);
}

static bool set_split(struct parser *parser, const char *text)
{
    int choice = value_choice(text, option_choices(OPT_SPLIT), parser->error);
    parser->job->split.by = (enum split)choice;
    return choice >= 0;
}

static bool set_format(struct parser *parser, const char *text)
{
    int choice = value_choice(text, format_names, parser->error);
    parser->job->output.format = (enum format)choice;
    return choice >= 0;
}

static bool add_export(struct parser *parser, const char *text)
{
    const char *colon = strchr(text, ':');
    if (!colon || !colon[1] || strcmp(colon, ":-") == 0) {
        error_set(parser->error, "'%s' is not FORMAT:FILE", text);
        return error_remedy(parser->error,
                            "write it like json:result.json; --format is for stdout");
    }
    int choice = value_choice(arena_strndup(parser->arena, text, (size_t)(colon - text)),
                              format_names, parser->error);
    *ARENA_PUSH(parser->arena, parser->job->exports, parser->job->export_count) =
        (struct output_spec){.file = colon + 1, .format = (enum format)choice};
    return choice >= 0;
}

static bool add_tag(struct parser *parser, const char *text)
{
    struct pair tag;
    if (!value_pair(parser->arena, text, "commit=1a2b3c", &tag, parser->error))
        return false;
    if (pairs_value(parser->job->tags, tag.key))
        return error_set(parser->error, "%s is given twice", tag.key);
    pairs_add(parser->arena, &parser->job->tags, tag.key, tag.value);
    return true;
}

static bool set_repeat(struct parser *parser, const char *text)
{
    parser->request->repeats_as_needed = text_same(text, "auto");
    return parser->request->repeats_as_needed ||
           value_number(text, 1, MAX_RUNS, &parser->job->schedule.repeat, parser->error) ||
           error_remedy(parser->error, "give one, or auto");
}

static bool set_discarding(struct parser *parser, const char *text)
{
    int choice = value_choice(text, option_choices(OPT_NO_OUTPUT), parser->error);
    parser->job->schedule.output = choice == 1 ? OUTPUT_TO_PIPE : OUTPUT_TO_NULL;
    return choice >= 0;
}

/* Where the argument of an option goes, if it is one of several that are kept as they are. */
static struct strings *list_field(struct request *request, enum option_id id)
{
    struct strings *const fields[OPTION_IDS] = {
        [OPT_METRICS] = &request->metric_lists,
        [OPT_METRIC_FILE] = &request->draft.selection.metric_files,
        [OPT_CGROUP] = &request->draft.cgroups,
        [OPT_NAME] = &request->names,
        [OPT_SETUP] = &request->setups,
        [OPT_PREPARE] = &request->prepares,
        [OPT_CLEANUP] = &request->cleanups,
    };
    return fields[id];
}

static bool set_separator(struct parser *parser, const char *text)
{
    parser->job->output.format = FORMAT_PERF;
    parser->job->output.separator = strcmp(text, "\\t") == 0 ? "\t" : text;
    return true;
}

/* Where the argument of an option goes, if it is kept as it is. */
static const char **text_field(struct request *request, enum option_id id)
{
    struct job *job = &request->draft;
    const char **const fields[OPTION_IDS] = {
        [OPT_PMU] = &request->pmu,
        [OPT_EXEC_PATTERN] = &job->scope.exec_pattern,
        [OPT_EXEC_EXCLUSION] = &job->scope.exec_exclusion,
        [OPT_CONTROL] = &job->control,
        [OPT_DATA_START] = &job->scope.triggers.start,
        [OPT_DATA_STOP] = &job->scope.triggers.stop,
        [OPT_CODE_START] = &job->scope.triggers.start,
        [OPT_CODE_STOP] = &job->scope.triggers.stop,
        [OPT_REPLAY] = &job->input.path,
        [OPT_TRACE] = &job->input.path,
        [OPT_SUITE] = &job->suite,
        [OPT_SORT] = &job->trimming.key,
        [OPT_ONLY] = &job->only,
        [OPT_BASELINE] = &job->baseline,
        [OPT_EVENT_INFO] = &job->pattern,
        [OPT_LIST] = &job->pattern,
        [OPT_LONG_LIST] = &job->pattern,
        [OPT_IMPORT] = &job->pattern,
        [OPT_OUTFILE] = &job->output.file,
    };
    return fields[id];
}

static bool keep_text(struct parser *parser, enum option_id id, const char *text)
{
    struct strings *list = list_field(parser->request, id);
    if (list) {
        strings_add(parser->arena, list, text);
        return true;
    }
    if (parser->request->given[id]) {
        error_set(parser->error, "it can be given only once");
        return error_remedy(parser->error, "call pfcount once for each");
    }
    *text_field(parser->request, id) = text;
    return true;
}

static bool add_function(struct parser *parser, const char *name)
{
    struct strings *functions = &parser->job->scope.triggers.functions;
    if (strings_have(*functions, name))
        return true;
    strings_add(parser->arena, functions, name);
    return functions->count <= MAX_FUNCTIONS ||
           error_set(parser->error, "there are more than the limit of %d", MAX_FUNCTIONS);
}

static bool take_number(struct parser *parser, enum option_id id, const char *text)
{
    struct job *job = parser->job;
    struct error *error = parser->error;
    switch (id) {
    case OPT_SWITCH_TIMEOUT:
        return value_duration(text, NS_PER_MS, false, &job->split.turn_length, error);
    case OPT_PRINT_INTERVAL:
        return value_duration(text, NS_PER_MS, false, &job->interval, error);
    case OPT_SESSION_TIMEOUT:
        return value_duration(text, NS_PER_SECOND, false, &job->scope.timeout, error);
    case OPT_START_DELAY:
        return value_duration(text, NS_PER_SECOND, true, &job->scope.start_delay, error);
    case OPT_TIME_BUDGET:
        return value_duration(text, NS_PER_SECOND, false, &job->schedule.budget, error);
    case OPT_TOPDOWN:
        return value_number(text, 1, MOST_TREE_LEVELS, &job->selection.topdown_level, error);
    case OPT_COUNTER_WIDTH:
        return value_number(text, 1, 64, &job->input.counter_width, error);
    case OPT_WARMUP:
        return value_number(text, 0, MAX_RUNS, &job->schedule.warmup, error);
    case OPT_TOP:
        return value_number(text, 1, INT_MAX, &job->trimming.top, error);
    case OPT_JOBS:
        return value_number(text, 1, MAX_WORKERS, &job->workers, error);
    default:
        return keep_text(parser, id, text);
    }
}

static bool take_argument(struct parser *parser, enum option_id id, const char *text)
{
    struct job *job = parser->job;
    struct error *error = parser->error;
    switch (id) {
    case OPT_EVENTS:
        return add_events(parser, text);
    case OPT_PRIV_LEVELS:
        return set_levels(parser, text);
    case OPT_FILTER:
        return add_filter(parser, text);
    case OPT_SHELL:
        add_command(parser, shell_command(parser->arena, text));
        return true;
    case OPT_ENV:
        strings_add(parser->arena, &job->variables, text);
        return text[0] != '=' || error_set(error, "'%s' has no name before its =", text);
    case OPT_FUNCTION:
        return add_function(parser, text);
    case OPT_SPLIT:
        return set_split(parser, text);
    case OPT_FORMAT:
        return set_format(parser, text);
    case OPT_EXPORT:
        return add_export(parser, text);
    case OPT_SEPARATOR:
        return set_separator(parser, text);
    case OPT_ATTACH:
    case OPT_TID:
        return value_pids(parser->arena, text, &job->pids, error);
    case OPT_CPU_LIST:
        return cpu_list_parse(parser->arena, text, &job->scope.cpus, error);
    case OPT_REPEAT:
        return set_repeat(parser, text);
    case OPT_NO_OUTPUT:
        return set_discarding(parser, text);
    case OPT_MAX_INCREASE:
        return value_limits(parser->arena, text, &job->limits, error);
    case OPT_PARAM:
        return parameters_add(parser->arena, &parser->request->parameters, text, error);
    case OPT_TAG:
        return add_tag(parser, text);
    default:
        return take_number(parser, id, text);
    }
}

static bool take_option(struct parser *parser, enum option_id id, const char *text)
{
    bool may_be_empty = id == OPT_SHELL || id == OPT_SETUP || id == OPT_PREPARE ||
                        id == OPT_CLEANUP || id == OPT_LIST || id == OPT_LONG_LIST ||
                        id == OPT_PRIV_LEVELS;
    if (text && !text[0] && !may_be_empty)
        return error_set(parser->error, "the argument of --%s is empty", option_name(id));
    if (text && !take_argument(parser, id, text))
        return error_context(parser->error, "--%s", option_name(id));
    if (id == OPT_US_FORMAT || id == OPT_EU_FORMAT || id == OPT_HEX_FORMAT)
        parser->job->output.counter_format = id == OPT_US_FORMAT   ? COUNTER_US
                                             : id == OPT_EU_FORMAT ? COUNTER_EU
                                                                   : COUNTER_HEX;
    parser->job->selection.detail += id == OPT_DETAILED;
    parser->request->given[id] = true;
    return true;
}

static bool take_command(struct parser *parser, char **words)
{
    if (parser->request->given[OPT_SHELL]) {
        error_set(parser->error, "'%s' follows -c, which takes one word", words[0]);
        return error_remedy(parser->error, "put the whole line in quotes");
    }
    add_command(parser, (struct command){.argv = (const char *const *)words});
    return true;
}

bool request_make(struct arena *arena, const struct arguments *arguments, struct request *request,
                  struct error *error)
{
    *request = (struct request){.draft = {.schedule.repeat = 1, .workers = 1}};
    struct parser parser = {arena, request, &request->draft, error};
    const bool *given = request->given;
    for (size_t i = 0; i < arguments->count; i++) {
        struct argument argument = arguments->items[i];
        request->denied[argument.id] = argument.is_off;
        request->has_typed_limit |= argument.id == OPT_MAX_INCREASE && !argument.origin;
        if (!argument.is_off && !take_option(&parser, argument.id, argument.text))
            return argument.origin && error_context(error, "%s", argument.origin);
    }
    if (given[OPT_REPORT] || given[OPT_HISTORY])
        request->draft.reports = arguments->operands;
    else if (arguments->operands.count > 0)
        request->draft.pattern = arguments->operands.items[0];
    return given[OPT_HELP] || given[OPT_VERSION] || !arguments->command ||
           take_command(&parser, arguments->command);
}
