#include "pfcount/request/request.h"

#include <getopt.h>
#include <string.h>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/request/conflicts.h"
#include "pfcount/request/values.h"

/* getopt_long gives a short option's letter, and this plus its id for a long one. */
enum {
    LONG_OPTION = 256
};

struct parser {
    struct arena *arena;
    struct request *request;
    struct error *error;
    option_set given;
    const char *early_levels; /* A --priv-levels that came before the first -e. */
};

static void add_string(struct parser *parser, struct strings *strings, const char *text)
{
    *ARENA_PUSH(parser->arena, strings->items, strings->count) = text;
}

static void add_command(struct parser *parser, struct command command)
{
    *ARENA_PUSH(parser->arena, parser->request->commands, parser->request->command_count) = command;
}

struct command shell_command(struct arena *arena, const char *line)
{
    const char **argv = ARENA_NEW(arena, const char *, 4);
    argv[0] = "sh";
    argv[1] = "-c";
    argv[2] = line;
    return (struct command){argv, line};
}

bool request_has_trigger(const struct request *request)
{
    return request->trigger.function || request->trigger.start || request->trigger.stop;
}

static bool add_events(struct parser *parser, const char *text)
{
    struct request *request = parser->request;
    size_t first = request->events.count;
    if (!event_list_parse(parser->arena, text, &request->events, parser->error))
        return false;
    for (size_t i = first; i < request->events.count; i++)
        request->events.items[i].list = request->event_list_count;
    request->event_list_count++;
    return true;
}

static bool set_levels(struct parser *parser, const char *text)
{
    struct request *request = parser->request;
    if (request->event_list_count > 0)
        return value_levels(text, request->event_list_count - 1, &request->events, parser->error);
    parser->early_levels = text;
    return true;
}

static bool set_split(struct parser *parser, const char *text)
{
    static const char *const words[] = {"time", "runs", "boxes", NULL};
    int choice = value_choice(text, words, parser->error);
    parser->request->split = (enum split)choice;
    return choice >= 0;
}

static bool set_format(struct parser *parser, const char *text)
{
    static const char *const words[] = {"text", "csv", "json", "jsonl", "markdown", NULL};
    int choice = value_choice(text, words, parser->error);
    parser->request->output.format = (enum format)choice;
    return choice >= 0;
}

static bool set_separator(struct parser *parser, const char *text)
{
    parser->request->output.format = FORMAT_PERF;
    parser->request->output.separator = strcmp(text, "\\t") == 0 ? "\t" : text;
    return true;
}

/* Where the argument of an option goes, if it is kept as it is. */
static const char **text_field(struct request *request, enum option_id id)
{
    const char **const fields[OPTION_IDS] = {
        [OPT_PMU] = &request->pmu,
        [OPT_FUNCTION] = &request->trigger.function,
        [OPT_CODE_START] = &request->trigger.start,
        [OPT_CODE_STOP] = &request->trigger.stop,
        [OPT_REPLAY] = &request->input,
        [OPT_TRACE] = &request->input,
        [OPT_PREPARE] = &request->prepare,
        [OPT_BASELINE] = &request->baseline,
        [OPT_EVENT_INFO] = &request->pattern,
        [OPT_LIST] = &request->pattern,
        [OPT_LONG_LIST] = &request->pattern,
        [OPT_OUTFILE] = &request->output.file,
    };
    return fields[id];
}

static bool take_argument(struct parser *parser, enum option_id id, const char *text)
{
    struct request *request = parser->request;
    struct error *error = parser->error;
    switch (id) {
    case OPT_EVENTS:
        return add_events(parser, text);
    case OPT_PRIV_LEVELS:
        return set_levels(parser, text);
    case OPT_METRICS:
        add_string(parser, &request->metrics, text);
        return true;
    case OPT_METRIC_FILE:
        add_string(parser, &request->metric_files, text);
        return true;
    case OPT_SHELL:
        add_command(parser, shell_command(parser->arena, text));
        return true;
    case OPT_SPLIT:
        return set_split(parser, text);
    case OPT_FORMAT:
        return set_format(parser, text);
    case OPT_SEPARATOR:
        return set_separator(parser, text);
    case OPT_ATTACH:
        return value_pids(parser->arena, text, request, error);
    case OPT_CPU_LIST:
        return cpu_list_parse(parser->arena, text, &request->cpus, error);
    case OPT_SWITCH_TIMEOUT:
        return value_duration(text, NS_PER_MS, false, &request->switch_timeout, error);
    case OPT_PRINT_INTERVAL:
        return value_duration(text, NS_PER_MS, false, &request->print_interval, error);
    case OPT_SESSION_TIMEOUT:
        return value_duration(text, NS_PER_SECOND, false, &request->session_timeout, error);
    case OPT_START_DELAY:
        return value_duration(text, NS_PER_SECOND, true, &request->start_delay, error);
    case OPT_COUNTER_WIDTH:
        return value_number(text, 1, 64, &request->counter_width, error);
    case OPT_REPEAT:
        return value_number(text, 1, MAX_RUNS, &request->repeat, error);
    case OPT_WARMUP:
        return value_number(text, 0, MAX_RUNS, &request->warmup, error);
    case OPT_MAX_INCREASE:
        return value_limits(parser->arena, text, request, error);
    default:
        if (parser->given & OPTION(id))
            return error_set(error, "it can be given only once");
        *text_field(request, id) = text;
        return true;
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
        parser->request->output.counter_format = id == OPT_US_FORMAT   ? COUNTER_US
                                                 : id == OPT_EU_FORMAT ? COUNTER_EU
                                                                       : COUNTER_HEX;
    parser->given |= OPTION(id);
    return true;
}

static bool has(const struct parser *parser, enum option_id id)
{
    return parser->given & OPTION(id);
}

static void set_flags(const struct parser *parser)
{
    struct request *request = parser->request;
    request->verbose = has(parser, OPT_VERBOSE);
    request->levels = (has(parser, OPT_USER_LEVEL) ? LEVEL_USER : 0U) |
                      (has(parser, OPT_KERNEL_LEVEL) ? LEVEL_KERNEL : 0U);
    request->skip_missing = has(parser, OPT_SKIP_MISSING);
    request->no_command_output = has(parser, OPT_NO_OUTPUT);
    request->system_wide = has(parser, OPT_SYSTEM_WIDE) || has(parser, OPT_CPU_LIST);
    request->pin_command = has(parser, OPT_PIN_COMMAND);
    request->aggregate = has(parser, OPT_AGGREGATE);
    request->per_task = has(parser, OPT_PER_TASK) && !request->aggregate;
    request->no_inherit = has(parser, OPT_NO_INHERIT);
    request->wait_all = has(parser, OPT_WAIT_ALL);
    request->trigger.repeat = has(parser, OPT_CODE_REPEAT);
    request->assume_wraps = has(parser, OPT_ASSUME_WRAPS);
    request->reconcile = has(parser, OPT_RECONCILE);
    if (request->output.file && strcmp(request->output.file, "-") == 0)
        request->output.file = NULL;
    request->output.append = has(parser, OPT_APPEND);
    request->output.with_header = has(parser, OPT_WITH_HEADER);
    request->output.show_time = has(parser, OPT_SHOW_TIME);
    request->source = has(parser, OPT_SIMULATE) ? SOURCE_SIMULATE
                      : has(parser, OPT_REPLAY) ? SOURCE_REPLAY
                      : has(parser, OPT_TRACE)  ? SOURCE_TRACE
                                                : SOURCE_LIVE;
}

static enum mode chosen_mode(const struct parser *parser)
{
    static const enum option_id option_of_mode[] = {
        [MODE_PLAN] = OPT_CHECK_EVENTS,
        [MODE_REPORT] = OPT_REPORT,
        [MODE_EVENT_INFO] = OPT_EVENT_INFO,
        [MODE_LIST] = OPT_LIST,
        [MODE_LONG_LIST] = OPT_LONG_LIST,
        [MODE_HOST_INFO] = OPT_HOST_INFO,
        [MODE_HELP] = OPT_HELP,
        [MODE_VERSION] = OPT_VERSION,
    };
    enum mode mode = MODE_VERSION;
    while (mode != MODE_COUNT && !has(parser, option_of_mode[mode]))
        mode--;
    return mode;
}

static bool unknown_long_option(struct parser *parser, const char *word)
{
    const char *name = arena_strndup(parser->arena, word + 2, strcspn(word + 2, "="));
    struct nearest nearest = {.typed = name};
    struct strings matches = {0};
    for (size_t i = 0; i < option_count; i++) {
        nearest_offer(&nearest, options[i].name);
        if (strncmp(options[i].name, name, strlen(name)) == 0)
            add_string(parser, &matches, options[i].name);
    }
    if (matches.count > 1)
        return error_set(parser->error, "'--%s' is ambiguous: it may be --%s", name,
                         text_join(parser->arena, matches.items, matches.count, " or --"));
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
        bool optional = option->id == OPT_LIST || option->id == OPT_LONG_LIST;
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
    struct request *request = parser->request;
    if (has(parser, OPT_REPORT))
        add_string(parser, &request->reports, word);
    else if ((has(parser, OPT_LIST) || has(parser, OPT_LONG_LIST)) && !request->pattern)
        request->pattern = word;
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

static bool settle_levels(struct parser *parser)
{
    struct request *request = parser->request;
    if (parser->early_levels &&
        !value_levels(parser->early_levels, 0, &request->events, parser->error))
        return error_context(parser->error, "--priv-levels");
    for (size_t i = 0; i < request->events.count; i++)
        if (!request->events.items[i].levels)
            request->events.items[i].levels = request->levels;
    return true;
}

bool request_parse(struct arena *arena, int argc, char **argv, struct request *request,
                   struct error *error)
{
    *request = (struct request){.repeat = 1};
    struct parser parser = {.arena = arena, .request = request, .error = error};
    if (!read_options(&parser, argc, argv))
        return false;
    set_flags(&parser);
    request->mode = chosen_mode(&parser);
    if (request->mode == MODE_HELP || request->mode == MODE_VERSION)
        return true;
    if (request->mode == MODE_REPORT && request->reports.count == 0)
        return error_set(error, "--report needs the name of a saved result");
    return take_command(&parser, argv + optind) && conflicts_check(request, parser.given, error) &&
           settle_levels(&parser);
}
