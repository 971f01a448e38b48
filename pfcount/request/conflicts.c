#include "pfcount/request/conflicts.h"

#define LOOKUPS                                                                                    \
    (OPTION(OPT_EVENT_INFO) | OPTION(OPT_LIST) | OPTION(OPT_LONG_LIST) | OPTION(OPT_HOST_INFO))
#define LEVELS (OPTION(OPT_USER_LEVEL) | OPTION(OPT_KERNEL_LEVEL))
#define LOOKUP_OPTIONS                                                                             \
    (LEVELS | OPTION(OPT_PMU) | OPTION(OPT_METRIC_FILE) | OPTION(OPT_FORMAT) |                     \
     OPTION(OPT_OUTFILE) | OPTION(OPT_APPEND) | OPTION(OPT_VERBOSE))
#define FILE_SOURCES (OPTION(OPT_REPLAY) | OPTION(OPT_TRACE) | OPTION(OPT_REPORT))
#define VALGRIND (OPTION(OPT_SIMULATE) | OPTION(OPT_RECONCILE))
#define CPUS (OPTION(OPT_SYSTEM_WIDE) | OPTION(OPT_CPU_LIST))
#define CODE_TRIGGERS (OPTION(OPT_CODE_START) | OPTION(OPT_CODE_STOP) | OPTION(OPT_CODE_REPEAT))
#define TURNS (OPTION(OPT_SPLIT) | OPTION(OPT_SWITCH_TIMEOUT))
#define LIVE_ONLY                                                                                  \
    (CPUS | CODE_TRIGGERS | TURNS | OPTION(OPT_ATTACH) | OPTION(OPT_PER_TASK) |                    \
     OPTION(OPT_START_DELAY) | OPTION(OPT_CHECK_EVENTS))
#define NEED_A_COMMAND                                                                             \
    (OPTION(OPT_PIN_COMMAND) | OPTION(OPT_WAIT_ALL) | OPTION(OPT_NO_OUTPUT) | OPTION(OPT_PREPARE))
#define RUNNING                                                                                    \
    (LIVE_ONLY | NEED_A_COMMAND | VALGRIND | OPTION(OPT_SHELL) | OPTION(OPT_NO_INHERIT) |          \
     OPTION(OPT_SESSION_TIMEOUT) | OPTION(OPT_FUNCTION) | OPTION(OPT_REPEAT) | OPTION(OPT_WARMUP))

struct rule {
    option_set subject;
    option_set others;
};

/* No option of `subject` goes with another of `others`. */
static const struct rule exclusions[] = {
    {LOOKUPS, ~LOOKUP_OPTIONS},
    {FILE_SOURCES, FILE_SOURCES | RUNNING},
    {OPTION(OPT_REPORT), LEVELS | OPTION(OPT_EVENTS) | OPTION(OPT_PRINT_INTERVAL)},
    {OPTION(OPT_TRACE), OPTION(OPT_PRINT_INTERVAL)},
    {VALGRIND, VALGRIND | LIVE_ONLY | OPTION(OPT_PRINT_INTERVAL)},
    {OPTION(OPT_RECONCILE), OPTION(OPT_BASELINE) | OPTION(OPT_MAX_INCREASE)},
    {CPUS, OPTION(OPT_ATTACH) | OPTION(OPT_PER_TASK) | OPTION(OPT_NO_INHERIT)},
    {OPTION(OPT_FUNCTION), CODE_TRIGGERS},
    {OPTION(OPT_FUNCTION) | CODE_TRIGGERS,
     CPUS | TURNS | OPTION(OPT_ATTACH) | OPTION(OPT_START_DELAY)},
    {OPTION(OPT_SEPARATOR), OPTION(OPT_FORMAT)},
};

/* An option of `subject` needs one of `others`, and the error names the first of them. */
static const struct rule needs[] = {
    {OPTION(OPT_PRIV_LEVELS), OPTION(OPT_EVENTS)},
    {OPTION(OPT_PIN_COMMAND), OPTION(OPT_CPU_LIST) | OPTION(OPT_SYSTEM_WIDE)},
    {OPTION(OPT_CODE_REPEAT), OPTION(OPT_CODE_START)},
    {OPTION(OPT_CODE_REPEAT), OPTION(OPT_CODE_STOP)},
    {OPTION(OPT_COUNTER_WIDTH) | OPTION(OPT_ASSUME_WRAPS), OPTION(OPT_REPLAY)},
    {OPTION(OPT_APPEND), OPTION(OPT_OUTFILE)},
};

static option_set first_of(option_set set)
{
    return set & -set;
}

static const char *first_name(option_set set)
{
    return option_name((enum option_id)__builtin_ctzll(set));
}

static bool check_rules(option_set given, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(exclusions); i++) {
        option_set subject = first_of(given & exclusions[i].subject);
        option_set others = given & exclusions[i].others & ~subject;
        if (subject && others) {
            error_set(error, "--%s cannot be used with --%s", first_name(subject),
                      first_name(others));
            return error_remedy(error, "leave one of them out");
        }
    }
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (given & needs[i].subject && !(given & needs[i].others))
            return error_set(error, "--%s needs --%s", first_name(given & needs[i].subject),
                             first_name(needs[i].others));
    return true;
}

static bool check_command(const struct request *request, option_set given, struct error *error)
{
    if (request->command_count > 0) {
        option_set without_command = given & (LOOKUPS | FILE_SOURCES);
        return !without_command ||
               error_set(error, "--%s runs no command, but '%s' follows it",
                         first_name(without_command), request->commands[0].argv[0]);
    }
    if (given & (LOOKUPS | FILE_SOURCES | OPTION(OPT_CHECK_EVENTS)))
        return true;
    if (!(given & (CPUS | OPTION(OPT_ATTACH)))) {
        error_set(error, "there is no command to count");
        return error_remedy(error, "try 'pfcount -e task-clock,page-faults ls', or --help");
    }
    if (given & NEED_A_COMMAND)
        return error_set(error, "--%s needs a command", first_name(given & NEED_A_COMMAND));
    if ((request->repeat > 1 || request->warmup) && !request->session_timeout)
        return error_set(error, "repeated runs need a command or --session-timeout");
    return request->split != SPLIT_RUNS || error_set(error, "--split runs needs a command");
}

static const char *cause_of_many_runs(const struct request *request)
{
    if (request->split == SPLIT_RUNS)
        return "--split runs";
    if (request->command_count > 1)
        return "several -c";
    return request->repeat > 1 ? "--repeat" : NULL;
}

static bool check_runs(const struct request *request, struct error *error)
{
    const char *many_runs = cause_of_many_runs(request);
    if (many_runs && request->per_task && !request->aggregate) {
        error_set(error, "--per-task cannot be used with %s: each run has other tasks", many_runs);
        return error_remedy(error, "add --aggregate-results");
    }
    if ((many_runs || request->warmup) && request->print_interval)
        return error_set(error, "--print-interval follows one run, and cannot be used with %s",
                         many_runs ? many_runs : "--warmup");
    if (request->split == SPLIT_RUNS && request->pid_count > 0)
        return error_set(error, "--split runs cannot run an attached process again");
    if (request->switch_timeout && request->split != SPLIT_TIME)
        return error_set(error, "--switch-timeout needs --split time");
    if (request->reconcile && request->command_count > 1)
        return error_set(error, "--reconcile takes one command");
    if (request->limit_count > 0 && !request->baseline && request->command_count < 2 &&
        request->mode != MODE_REPORT)
        return error_set(error, "--max-increase needs --baseline, or several -c");
    return true;
}

static bool check_format(const struct request *request, option_set given, struct error *error)
{
    option_set no_rows = given & (LOOKUPS | OPTION(OPT_CHECK_EVENTS));
    enum format format = request->output.format;
    return !no_rows || format == FORMAT_TEXT || format == FORMAT_JSON ||
           error_set(error, "--%s prints only text or json", first_name(no_rows));
}

bool conflicts_check(const struct request *request, option_set given, struct error *error)
{
    return check_rules(given, error) && check_command(request, given, error) &&
           check_runs(request, error) && check_format(request, given, error);
}
