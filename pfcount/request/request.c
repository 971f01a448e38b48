#include "pfcount/request/request.h"

#include <getopt.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/request/abbreviations.h"
#include "pfcount/request/values.h"

/* getopt_long gives a short option's letter, and this plus its id for a long one. */
enum {
    LONG_OPTION = 256
};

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

static bool set_split(struct parser *parser, const char *text)
{
    static const char *const words[] = {"time", "runs", "boxes", NULL};
    int choice = value_choice(text, words, parser->error);
    parser->job->split.by = (enum split)choice;
    return choice >= 0;
}

static bool set_format(struct parser *parser, const char *text)
{
    static const char *const words[] = {"text",     "csv",       "json", "jsonl",
                                        "markdown", "callgrind", NULL};
    int choice = value_choice(text, words, parser->error);
    parser->job->output.format = (enum format)choice;
    return choice >= 0;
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
        [OPT_PREPARE] = &job->schedule.prepare,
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
    if (parser->request->given[id]) {
        error_set(parser->error, "it can be given only once");
        return error_remedy(parser->error, id == OPT_PREPARE ? "join the lines with &&"
                                                             : "call pfcount once for each");
    }
    *text_field(parser->request, id) = text;
    return true;
}

static bool add_function(struct parser *parser, const char *name)
{
    struct strings *functions = &parser->job->scope.triggers.functions;
    for (size_t i = 0; i < functions->count; i++)
        if (strcmp(functions->items[i], name) == 0)
            return true;
    strings_add(parser->arena, functions, name);
    return functions->count <= MAX_FUNCTIONS ||
           error_set(parser->error, "there are more than the limit of %d", MAX_FUNCTIONS);
}

static bool take_argument(struct parser *parser, enum option_id id, const char *text)
{
    struct request *request = parser->request;
    struct job *job = parser->job;
    struct error *error = parser->error;
    switch (id) {
    case OPT_EVENTS:
        return add_events(parser, text);
    case OPT_PRIV_LEVELS:
        return set_levels(parser, text);
    case OPT_METRICS:
        strings_add(parser->arena, &request->metric_lists, text);
        return true;
    case OPT_METRIC_FILE:
        strings_add(parser->arena, &job->selection.metric_files, text);
        return true;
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
    case OPT_SEPARATOR:
        return set_separator(parser, text);
    case OPT_ATTACH:
        return value_pids(parser->arena, text, &job->pids, error);
    case OPT_CPU_LIST:
        return cpu_list_parse(parser->arena, text, &job->scope.cpus, error);
    case OPT_SWITCH_TIMEOUT:
        return value_duration(text, NS_PER_MS, false, &job->split.turn_length, error);
    case OPT_PRINT_INTERVAL:
        return value_duration(text, NS_PER_MS, false, &job->interval, error);
    case OPT_SESSION_TIMEOUT:
        return value_duration(text, NS_PER_SECOND, false, &job->scope.timeout, error);
    case OPT_START_DELAY:
        return value_duration(text, NS_PER_SECOND, true, &job->scope.start_delay, error);
    case OPT_TOPDOWN:
        return value_number(text, 1, MOST_TREE_LEVELS, &job->selection.topdown_level, error);
    case OPT_COUNTER_WIDTH:
        return value_number(text, 1, 64, &job->input.counter_width, error);
    case OPT_REPEAT:
        return value_number(text, 1, MAX_RUNS, &job->schedule.repeat, error);
    case OPT_WARMUP:
        return value_number(text, 0, MAX_RUNS, &job->schedule.warmup, error);
    case OPT_MAX_INCREASE:
        return value_limits(parser->arena, text, &job->limits, error);
    default:
        return keep_text(parser, id, text);
    }
}

static bool take_option(struct parser *parser, enum option_id id, const char *text)
{
    bool may_be_empty = id == OPT_SHELL || id == OPT_PREPARE || id == OPT_LIST ||
                        id == OPT_LONG_LIST || id == OPT_PRIV_LEVELS;
    if (text && !text[0] && !may_be_empty)
        return error_set(parser->error, "the argument of --%s is empty", option_name(id));
    if (text && !take_argument(parser, id, text))
        return error_context(parser->error, "--%s", option_name(id));
    if (id == OPT_US_FORMAT || id == OPT_EU_FORMAT || id == OPT_HEX_FORMAT)
        parser->job->output.counter_format = id == OPT_US_FORMAT   ? COUNTER_US
                                             : id == OPT_EU_FORMAT ? COUNTER_EU
                                                                   : COUNTER_HEX;
    parser->request->given[id] = true;
    return true;
}

static bool has(const struct parser *parser, enum option_id id)
{
    return parser->request->given[id];
}

static bool unknown_long_option(struct parser *parser, const char *word)
{
    const char *name = arena_strndup(parser->arena, word + 2, strcspn(word + 2, "="));
    struct nearest nearest = {.typed = name};
    struct strings matches = {0};
    for (size_t i = 0; i < option_count; i++) {
        nearest_offer(&nearest, options[i].name);
        if (strncmp(options[i].name, name, strlen(name)) == 0)
            strings_add(parser->arena, &matches, options[i].name);
    }
    if (matches.count > 1)
        return error_set(parser->error, "'--%s' is ambiguous: it may be --%s", name,
                         strings_join(parser->arena, matches, " or --"));
    error_set(parser->error, "unknown option '--%s'", name);
    return nearest.best[0] ? error_remedy(parser->error, "did you mean --%s?", nearest.best)
                           : error_remedy(parser->error, "see pfcount --help");
}

static enum option_id id_of(int code)
{
    if (code >= LONG_OPTION)
        return (enum option_id)(code - LONG_OPTION);
    const struct option_info *option = options;
    while (!strchr(option->letters, code))
        option++;
    return option->id;
}

static bool bad_option(struct parser *parser, int code, const char *word)
{
    if (code == ':')
        return error_set(parser->error, "%s needs an argument", word);
    if (optopt >= LONG_OPTION)
        return error_set(parser->error, "--%s takes no argument", option_name(id_of(optopt)));
    if (optopt == 0)
        return unknown_long_option(parser, word);
    error_set(parser->error, "unknown option '-%c'", optopt);
    return error_remedy(parser->error, "see pfcount --help");
}

static const struct option *getopt_tables(struct arena *arena, char *letters)
{
    struct option *table = ARENA_NEW(arena, struct option, option_count + 1);
    letters = stpcpy(letters, "+:");
    for (size_t i = 0; i < option_count; i++) {
        const struct option_info *option = &options[i];
        bool optional = option_has_optional_argument(option->id);
        int has_arg = optional ? optional_argument : option->argument != NULL;
        table[i] = (struct option){option->name, has_arg, NULL, LONG_OPTION + (int)option->id};
        for (const char *letter = option->letters; *letter; letter++) {
            *letters++ = *letter;
            letters = stpcpy(letters, optional ? "::" : has_arg ? ":" : "");
        }
    }
    return table;
}

/* Files and patterns, unlike a command, may have more options after them. */
static bool take_word(struct parser *parser, const char *word)
{
    struct job *job = parser->job;
    if (has(parser, OPT_REPORT))
        strings_add(parser->arena, &job->reports, word);
    else if ((has(parser, OPT_LIST) || has(parser, OPT_LONG_LIST)) && !job->pattern)
        job->pattern = word;
    else
        return false;
    return true;
}

static bool read_options(struct parser *parser, int argc, char **argv)
{
    char letters[4 * OPTION_IDS];
    const struct option *table = getopt_tables(parser->arena, letters);
    optind = 0;
    for (;;) {
        int next = optind > 0 ? optind : 1;
        char *expanded = next < argc ? abbreviation_expand(parser->arena, argv[next]) : NULL;
        if (expanded)
            argv[next] = expanded;
        int code = getopt_long(argc, argv, letters, table, NULL);
        if (code == '?' || code == ':')
            return bad_option(parser, code, argv[optind - 1]);
        if (code != -1) {
            if (!take_option(parser, id_of(code), optarg))
                return false;
            continue;
        }
        bool options_ended = strcmp(argv[optind - 1], "--") == 0;
        if (optind == argc || !take_word(parser, argv[optind]))
            return true;
        optind++;
        while (options_ended && optind < argc && take_word(parser, argv[optind]))
            optind++;
        if (options_ended)
            return true;
    }
}

static bool take_command(struct parser *parser, char **words)
{
    if (!words[0])
        return true;
    if (has(parser, OPT_SHELL)) {
        error_set(parser->error, "'%s' follows -c, which takes one word", words[0]);
        return error_remedy(parser->error, "put the whole line in quotes");
    }
    add_command(parser, (struct command){.argv = (const char *const *)words});
    return true;
}

bool request_parse(struct arena *arena, int argc, char **argv, struct request *request,
                   struct error *error)
{
    *request = (struct request){.draft.schedule.repeat = 1};
    struct parser parser = {arena, request, &request->draft, error};
    return read_options(&parser, argc, argv) &&
           (has(&parser, OPT_HELP) || has(&parser, OPT_VERSION) ||
            take_command(&parser, argv + optind));
}
