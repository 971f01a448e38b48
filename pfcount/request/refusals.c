#include "pfcount/request/refusals.h"

#include "pfcount/source/source.h"

/* A list of options ends with NO_OPTION. */
#define NO_OPTION OPTION_IDS
#define OPTIONS(...) ((const enum option_id[]){__VA_ARGS__, NO_OPTION})
#define LOOKUPS OPT_EVENT_INFO, OPT_LIST, OPT_LONG_LIST, OPT_HOST_INFO, OPT_SELF_TEST, OPT_IMPORT
#define FILE_SOURCES OPT_REPLAY, OPT_TRACE, OPT_REPORT, OPT_HISTORY
#define CPU_CHOICES OPT_SYSTEM_WIDE, OPT_CPU_LIST, OPT_CGROUP, OPT_PER_CPU
#define SUMS OPT_PER_CORE, OPT_PER_DIE, OPT_PER_SOCKET, OPT_PER_NODE
#define CPUS CPU_CHOICES, SUMS
#define RUNNING_TASKS OPT_ATTACH, OPT_TID
#define CODE_TRIGGERS OPT_CODE_START, OPT_CODE_STOP, OPT_CODE_REPEAT
#define DATA_TRIGGERS OPT_DATA_START, OPT_DATA_STOP
#define TRIGGERS CODE_TRIGGERS, DATA_TRIGGERS
#define EXEC_PATTERNS OPT_EXEC_PATTERN, OPT_EXEC_EXCLUSION
#define NEED_A_COMMAND                                                                             \
    OPT_PIN_COMMAND, OPT_WAIT_ALL, OPT_NO_OUTPUT, OPT_PREPARE, OPT_SETUP, OPT_CLEANUP, OPT_NAME,   \
        OPT_PARAM, OPT_NO_SHELL, OPT_IGNORE_FAILURE

/* The options that take an ability, and what to do where the source lacks it. */
static const struct {
    enum ability ability;
    const enum option_id *options;
    const char *instead_of_simulating;
    const char *instead_of_reading;
} demands[] = {
    {CAN_CHOOSE_EVENTS, OPTIONS(OPT_EVENTS, OPT_DETAILED, OPT_USER_LEVEL, OPT_KERNEL_LEVEL), NULL,
     "choose the events and levels when you count; -m computes from those that were saved"},
    {CAN_GO_TOP_DOWN, OPTIONS(OPT_TOPDOWN),
     "a simulator has no pipeline; count live, or use --by-function",
     "it needs a live count or --replay; a saved tree is printed without asking"},
    {CAN_FILTER, OPTIONS(OPT_FILTER), "a simulation has no tracepoints; count them live", NULL},
    {CAN_PLAN, OPTIONS(OPT_CHECK_EVENTS, OPT_SPLIT, OPT_SWITCH_TIMEOUT),
     "a simulator counts all its events at once; use -v to see them",
     "a file has no counters to share out; use -v to see its events"},
    {CAN_COUNT_CPUS, OPTIONS(CPU_CHOICES, OPT_PIN_COMMAND),
     "count the CPUs live, or simulate just the command", NULL},
    {CAN_SUM_CPUS, OPTIONS(SUMS), "count the CPUs live", "it needs a live count, or --report"},
    {CAN_ATTACH, OPTIONS(RUNNING_TASKS),
     "attach live, or simulate the command that starts the process", NULL},
    {CAN_TELL_TASKS_APART, OPTIONS(OPT_PER_TASK), NULL, NULL},
    {CAN_LEAVE_OUT_TASKS, OPTIONS(OPT_NO_INHERIT), "use --per-task, and take the first row", NULL},
    {CAN_START_LATE, OPTIONS(OPT_START_DELAY), "use --function to leave out the start-up", NULL},
    {CAN_KEEP_TIME, OPTIONS(OPT_PRINT_INTERVAL),
     "count the intervals live, or use --function for one part of the run",
     "take the intervals from a live count, or from --replay"},
    {CAN_CONFINE, OPTIONS(OPT_FUNCTION, CODE_TRIGGERS, EXEC_PATTERNS, OPT_REGIONS, OPT_CONTROL),
     NULL, NULL},
    {CAN_WATCH_DATA, OPTIONS(DATA_TRIGGERS),
     "a simulation has no data breakpoints; use the code triggers, or --regions", NULL},
    {CAN_RUN_COMMANDS,
     OPTIONS(OPT_SHELL, NEED_A_COMMAND, OPT_SESSION_TIMEOUT, OPT_REPEAT, OPT_WARMUP), NULL, NULL},
};

struct rule {
    const enum option_id *subjects;
    const enum option_id *others;
    const char *instead;
};

/* No option of `subjects` goes with another of `others`. */
static const struct rule exclusions[] = {
    {OPTIONS(OPT_SELF_TEST, OPT_IMPORT),
     OPTIONS(OPT_USER_LEVEL, OPT_KERNEL_LEVEL, OPT_PMU, OPT_METRIC_FILE),
     "leave it out; use --check-events-only to try a count of your own"},
    {OPTIONS(OPT_IMPORT), OPTIONS(OPT_FORMAT),
     "leave it out; pfcount -I --format json lists the tables"},
    {OPTIONS(FILE_SOURCES), OPTIONS(FILE_SOURCES, OPT_SIMULATE, OPT_RECONCILE),
     "save one with --format json, and give that to the other as its --baseline"},
    {OPTIONS(OPT_SIMULATE), OPTIONS(OPT_RECONCILE), "use --reconcile alone, which simulates too"},
    {OPTIONS(OPT_RECONCILE), OPTIONS(OPT_BASELINE, OPT_MAX_INCREASE),
     "use --simulate to hold a simulation against a baseline"},
    {OPTIONS(CPUS), OPTIONS(RUNNING_TASKS, OPT_PER_TASK, OPT_NO_INHERIT),
     "a CPU's count has every task in it; count tasks with a command or -p, and place them with "
     "taskset"},
    {OPTIONS(SUMS, OPT_PER_CPU), OPTIONS(SUMS, OPT_PER_CPU, OPT_AGGREGATE),
     "save the CPUs with -A --format json, and give each sum to --report"},
    {OPTIONS(OPT_TID), OPTIONS(OPT_ATTACH),
     "name every thread with --tid, or use -p with --per-task"},
    {OPTIONS(OPT_FILTER), OPTIONS(OPT_REGIONS),
     "markers open their own counters; use --control, and send begin NAME"},
    {OPTIONS(OPT_HISTORY), OPTIONS(OPT_SORT, OPT_TOP, OPT_HIDE_ZERO), "pick its cases with --only"},
    {OPTIONS(OPT_FUNCTION), OPTIONS(TRIGGERS),
     "use --function alone for every call, or the triggers alone for one stretch"},
    {OPTIONS(OPT_CODE_START), OPTIONS(OPT_DATA_START), "use one of the two as the start"},
    {OPTIONS(OPT_CODE_STOP), OPTIONS(OPT_DATA_STOP), "use one of the two as the stop"},
    {OPTIONS(OPT_FUNCTION, TRIGGERS, EXEC_PATTERNS), OPTIONS(CPUS),
     "let pfcount start the program, or attach to it with -p"},
    {OPTIONS(OPT_FUNCTION, TRIGGERS, OPT_REGIONS), OPTIONS(OPT_SWITCH_TIMEOUT),
     "a turn may be longer than a call; use --split runs"},
    {OPTIONS(OPT_FUNCTION, TRIGGERS), OPTIONS(OPT_START_DELAY),
     "use --trigger-code-start-address alone to start late, or --print-interval to see the "
     "start-up apart"},
    {OPTIONS(OPT_FUNCTION_CHILDREN), OPTIONS(OPT_NO_INHERIT, OPT_TID),
     "use --function alone to leave the children out"},
    {OPTIONS(OPT_REGIONS, OPT_CONTROL), OPTIONS(OPT_CONTROL, OPT_FUNCTION, TRIGGERS),
     "use one way of choosing the part; markers and begin NAME both give regions"},
    {OPTIONS(OPT_REGIONS), OPTIONS(CPUS, RUNNING_TASKS, OPT_PRINT_INTERVAL),
     "markers count their own threads, in a command that pfcount starts; use --control, and send "
     "begin NAME"},
    {OPTIONS(OPT_REGIONS), OPTIONS(OPT_NO_INHERIT, EXEC_PATTERNS),
     "use --per-task to tell the regions of each task apart"},
    {OPTIONS(OPT_REGIONS, OPT_CONTROL), OPTIONS(OPT_START_DELAY),
     "begin the region, or send enable, after the start-up"},
    {OPTIONS(OPT_REGIONS, OPT_CONTROL), OPTIONS(OPT_BY_FUNCTION),
     "use --function NAME with --by-function, to see into one part"},
    {OPTIONS(OPT_BY_FUNCTION), OPTIONS(OPT_PER_TASK, OPT_AGGREGATE),
     "use --by-function alone, which has the total and each function's object"},
    {OPTIONS(OPT_HISTORY), OPTIONS(OPT_BASELINE, OPT_MAX_INCREASE, OPT_TAG, OPT_SEPARATOR),
     "a history only shows steps; use --report on one result"},
    {OPTIONS(OPT_ONLY), OPTIONS(OPT_REPLAY, OPT_TRACE, OPT_REPORT),
     "pick the cases when you count them, or with --history"},
    {OPTIONS(OPT_JOBS), OPTIONS(OPT_CONTROL), "the cases would share one channel; leave it out"},
    {OPTIONS(OPT_SEPARATOR), OPTIONS(OPT_FORMAT),
     "use -x alone for the columns of perf stat, or --format csv for pfcount's own"},
};

/* An option of `subjects` needs one of `others`, and the error names the first of them. */
static const struct rule needs[] = {
    {OPTIONS(OPT_PRIV_LEVELS), OPTIONS(OPT_EVENTS), "-u and -k set the level of all events"},
    {OPTIONS(OPT_PIN_COMMAND), OPTIONS(OPT_CPU_LIST, CPUS),
     "to pin a command and count only its tasks, run pfcount under taskset"},
    {OPTIONS(OPT_START_DISABLED), OPTIONS(OPT_CONTROL),
     "nothing else can enable the counters; to start late, use --trigger-start-delay"},
    {OPTIONS(OPT_FUNCTION_CHILDREN), OPTIONS(OPT_FUNCTION),
     "otherwise the children are counted anyway; leave it out"},
    {OPTIONS(OPT_CODE_REPEAT), OPTIONS(OPT_CODE_START, OPT_DATA_START),
     "for every call of a function, use --function"},
    {OPTIONS(OPT_CODE_REPEAT), OPTIONS(OPT_CODE_STOP, OPT_DATA_STOP),
     "for every call of a function, use --function"},
    {OPTIONS(OPT_COUNTER_WIDTH, OPT_ASSUME_WRAPS), OPTIONS(OPT_REPLAY),
     "only a register log can wrap; leave it out"},
    {OPTIONS(OPT_BY_FUNCTION, OPT_REPRODUCIBLE), OPTIONS(OPT_SIMULATE),
     "add that; a live count has --function, and -r to average"},
    {OPTIONS(OPT_ONLY), OPTIONS(OPT_SUITE, OPT_PARAM, OPT_NAME, OPT_HISTORY),
     "it picks among named cases"},
    {OPTIONS(OPT_ENV), OPTIONS(OPT_REPRODUCIBLE),
     "otherwise the command gets pfcount's environment; use env(1)"},
    {OPTIONS(OPT_APPEND), OPTIONS(OPT_OUTFILE, OPT_EXPORT),
     "name the file with -o, or use the shell's >>"},
};

static enum option_id first_given(const bool *given, const enum option_id *list,
                                  enum option_id except)
{
    while (*list != NO_OPTION && (!given[*list] || *list == except))
        list++;
    return *list;
}

static enum option_id any_of(const bool *given, const enum option_id *list)
{
    return first_given(given, list, NO_OPTION);
}

static bool refuse_pair(enum option_id subject, enum option_id other, const char *instead,
                        struct error *error)
{
    error_set(error, "--%s cannot be used with --%s", option_name(subject), option_name(other));
    return error_remedy(error, "%s", instead);
}

static bool check_lookup(const bool *given, struct error *error)
{
    bool is_taken[OPTION_IDS] = {
        [OPT_USER_LEVEL] = true,  [OPT_KERNEL_LEVEL] = true, [OPT_PMU] = true,
        [OPT_METRIC_FILE] = true, [OPT_FORMAT] = true,       [OPT_OUTFILE] = true,
        [OPT_APPEND] = true,      [OPT_VERBOSE] = true,
    };
    enum option_id lookup = any_of(given, OPTIONS(LOOKUPS));
    for (enum option_id id = 0; lookup != NO_OPTION && id < OPTION_IDS; id++)
        if (given[id] && !is_taken[id] && id != lookup)
            return refuse_pair(lookup, id,
                               "look up in a call of its own, or use --check-events-only to try "
                               "a count without running it",
                               error);
    return true;
}

static bool check_rules(const bool *given, struct error *error)
{
    for (const struct rule *rule = exclusions; rule < exclusions + COUNT_OF(exclusions); rule++) {
        enum option_id subject = any_of(given, rule->subjects);
        enum option_id other = first_given(given, rule->others, subject);
        if (subject != NO_OPTION && other != NO_OPTION)
            return refuse_pair(subject, other, rule->instead, error);
    }
    return true;
}

static bool check_needs(const bool *given, struct error *error)
{
    for (const struct rule *rule = needs; rule < needs + COUNT_OF(needs); rule++) {
        enum option_id subject = any_of(given, rule->subjects);
        if (subject != NO_OPTION && any_of(given, rule->others) == NO_OPTION) {
            error_set(error, "--%s needs --%s", option_name(subject), option_name(*rule->others));
            return error_remedy(error, "%s", rule->instead);
        }
    }
    return true;
}

static bool check_abilities(const bool *given, const struct job *job, struct error *error)
{
    enum option_id source = any_of(given, OPTIONS(FILE_SOURCES, OPT_SIMULATE, OPT_RECONCILE));
    unsigned abilities = source == OPT_REPORT    ? CAN_SUM_CPUS
                         : source == OPT_HISTORY ? 0
                                                 : source_of_kind(job->source)->abilities;
    for (size_t i = 0; i < COUNT_OF(demands); i++) {
        enum option_id option = any_of(given, demands[i].options);
        if (option == NO_OPTION || abilities & demands[i].ability)
            continue;
        const char *instead = abilities & CAN_RUN_COMMANDS ? demands[i].instead_of_simulating
                                                           : demands[i].instead_of_reading;
        return refuse_pair(
            source, option,
            instead ? instead : "a file is only read; give that to the run that counts", error);
    }
    return true;
}

static bool refuse(const char *cause, const char *instead, struct error *error)
{
    error_set(error, "%s", cause);
    return error_remedy(error, "%s", instead);
}

static bool check_command(const bool *given, const struct job *job, struct error *error)
{
    enum option_id runs_none = any_of(given, OPTIONS(LOOKUPS, FILE_SOURCES));
    if (job->cases.count > 0 && runs_none != NO_OPTION) {
        error_set(error, "--%s runs no command, but '%s' follows it", option_name(runs_none),
                  job->cases.items[0].argv[0]);
        return error_remedy(error, "count the command in a call of its own");
    }
    if (job->cases.count > 0 || runs_none != NO_OPTION)
        return true;
    if (job->scope.target == TARGET_COMMAND)
        return job->mode == MODE_PLAN ||
               refuse("there is no command to count",
                      "try 'pfcount -e task-clock,page-faults ls', or --help", error);
    enum option_id needy = any_of(given, OPTIONS(NEED_A_COMMAND));
    if (needy != NO_OPTION) {
        error_set(error, "--%s needs a command", option_name(needy));
        return error_remedy(error, "give one, which then says how long to count; or use -t");
    }
    if ((job->schedule.repeat > 1 || job->schedule.warmup) && !job->scope.timeout)
        return refuse("repeated runs need a command or --session-timeout",
                      "say how long each lasts, as with -t 1", error);
    return job->split.by != SPLIT_RUNS ||
           refuse("--split runs needs a command", "give one, or use --split time", error);
}

static const char *cause_of_many_runs(const struct job *job)
{
    if (job->split.by == SPLIT_RUNS)
        return "--split runs";
    if (job->cases.count > 1)
        return job->cases.items->parameters.count > 0 ? "--param" : "several -c";
    return job->schedule.repeat > 1 ? "--repeat" : job->schedule.warmup ? "--warmup" : NULL;
}

static bool check_runs(const struct job *job, struct error *error)
{
    const char *many_runs = cause_of_many_runs(job);
    if (many_runs && job->interval) {
        error_set(error, "--print-interval follows one run, and cannot be used with %s", many_runs);
        return error_remedy(error, "call pfcount once for each run, with --append and -o");
    }
    if (job->split.by == SPLIT_RUNS && job->scope.target == TARGET_PROCESSES)
        return refuse("--split runs cannot run an attached process again", "use --split time",
                      error);
    if (job->split.turn_length && job->split.by != SPLIT_TIME)
        return refuse("--switch-timeout needs --split time",
                      "use that, or leave out --switch-timeout", error);
    if (job->reconciles && job->cases.count > 1)
        return refuse("--reconcile takes one command", "call pfcount once for each", error);
    if (job->limits.count > 0 && !job->baseline && job->cases.count < 2 &&
        job->mode != MODE_REPORT && !job->suite)
        return refuse("--max-increase needs --baseline, or several -c",
                      "save a baseline with --format json -o FILE", error);
    return job->workers == 1 || job->source == SOURCE_SIMULATE ||
           refuse("--jobs needs --simulate", "live cases would disturb each other; leave it out",
                  error);
}

static bool check_schedule(const struct request *request, const struct job *job,
                           struct error *error)
{
    if (request->given[OPT_TIME_BUDGET] && !request->repeats_as_needed && !job->suite)
        return refuse("--time-budget needs -r auto", "to cut one run short, use -t", error);
    if (job->suite && job->baseline == NULL && job->limits.count > 0 && request->has_typed_limit)
        return refuse("--max-increase needs --baseline", "save one with --format json -o FILE",
                      error);
    return true;
}

static bool check_topdown(const bool *given, const struct job *job, struct error *error)
{
    const char *word = job->cases.count > 0 ? job->cases.items->argv[0] : "";
    if (!given[OPT_TOPDOWN] || word[0] < '1' || word[0] > '9' || word[1])
        return true;
    error_set(error, "'%s' follows --topdown, where it would be the command", word);
    return error_remedy(error, "write --topdown=%s", word);
}

static bool check_format(const struct job *job, const struct output_spec *spec, struct error *error)
{
    if (spec->append && !format_can_be_appended(spec->format)) {
        error_set(error, "a file of %s holds one result, and cannot be appended to",
                  format_names[spec->format]);
        return error_remedy(error, "append json, and write the other with --export");
    }
    bool is_of_one_result = spec->format > FORMAT_TABLE && spec->format != FORMAT_HTML;
    return job->mode != MODE_HISTORY || !is_of_one_result ||
           refuse("--history prints only text, table, csv, json, jsonl, markdown or html",
                  "use --report on one result", error);
}

static bool check_formats(const bool *given, const struct job *job, struct error *error)
{
    enum option_id no_rows = any_of(given, OPTIONS(OPT_CHECK_EVENTS, LOOKUPS));
    enum format format = job->output.format;
    for (size_t i = 0; i < job->export_count; i++)
        if (!check_format(job, &job->exports[i], error))
            return false;
    if (no_rows == NO_OPTION || format == FORMAT_TEXT || format == FORMAT_JSON)
        return check_format(job, &job->output, error);
    error_set(error, "--%s prints only text or json", option_name(no_rows));
    return error_remedy(error, "use --format json for a script");
}

static bool check_profile(const bool *given, const struct job *job, struct error *error)
{
    bool has_profile = (given[OPT_SIMULATE] || given[OPT_REPORT]) && job->cases.count < 2 &&
                       !job->suite && !given[OPT_PER_TASK] && !given[OPT_AGGREGATE] &&
                       !given[OPT_REGIONS] && !given[OPT_CONTROL];
    if (job->by_function && triggers_name_rows(&job->scope.triggers))
        return refuse("the rows of --by-function are those of one --function, not of several",
                      "call pfcount once for each", error);
    return !job_writes(job, FORMAT_CALLGRIND) || has_profile ||
           refuse("--format callgrind needs the functions of one command",
                  "use it with --simulate or --report alone, or use --format json", error);
}

bool refusals_check(const struct request *request, const struct job *job, struct error *error)
{
    const bool *given = request->given;
    enum option_id reader = any_of(given, OPTIONS(OPT_REPORT, OPT_HISTORY));
    if (reader != NO_OPTION && job->reports.count == 0) {
        error_set(error, "--%s needs the name of a saved result", option_name(reader));
        return error_remedy(error, "save one with --format json -o FILE");
    }
    return check_lookup(given, error) && check_rules(given, error) &&
           check_abilities(given, job, error) && check_needs(given, error) &&
           check_command(given, job, error) && check_runs(job, error) &&
           check_schedule(request, job, error) && check_topdown(given, job, error) &&
           check_formats(given, job, error) && check_profile(given, job, error);
}

bool refusals_check_beside_suite(const struct request *request, struct error *error)
{
    enum option_id other = any_of(request->given, OPTIONS(OPT_NAME, OPT_PRINT_INTERVAL,
                                                          OPT_RECONCILE, FILE_SOURCES, LOOKUPS));
    if (other != NO_OPTION)
        return refuse_pair(OPT_SUITE, other, "use that in a call of its own", error);
    return request->draft.cases.count == 0 ||
           refuse("--suite has its own commands, but another is given",
                  "add that to the suite, or pick cases with --only REGEX", error);
}
