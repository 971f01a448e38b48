#include "pfcount/request/options.h"

#include "base/arena.h"

/* A new name must not be one of the abbreviations in abbreviations.c. */
const struct option_info options[] = {
    {"events", OPT_EVENTS, "e", "LIST", "events to count, separated by commas", "What to count"},
    {"user-level", OPT_USER_LEVEL, "u3", NULL, "count at user level (the default)", NULL},
    {"kernel-level", OPT_KERNEL_LEVEL, "k0", NULL, "count at kernel level; with -u, both", NULL},
    {"priv-levels", OPT_PRIV_LEVELS, "", "LIST", "levels of each event of the last -e", NULL},
    {"metrics", OPT_METRICS, "m", "LIST", "metrics, by name or as NAME=FORMULA", NULL},
    {"metric-file", OPT_METRIC_FILE, "", "FILE", "read definitions of metrics", NULL},
    {"topdown", OPT_TOPDOWN, "", "[LEVEL]", "find the core's bottleneck", NULL},
    {"pmu", OPT_PMU, "", "MODEL", "look up, plan or replay for another CPU", NULL},
    {"skip-missing", OPT_SKIP_MISSING, "", NULL, "run although some events are missing", NULL},
    {"check-events-only", OPT_CHECK_EVENTS, "", NULL, "print the plan and run nothing", NULL},
    {"split", OPT_SPLIT, "", "HOW", "share counters by time, runs or boxes", NULL},
    {"switch-timeout", OPT_SWITCH_TIMEOUT, "", "MS", "give each -e turns of this length", NULL},

    {"shell", OPT_SHELL, "c", "LINE", "run LINE with sh -c; compare several", "Where and when"},
    {"attach-task", OPT_ATTACH, "p", "PID[,PID]", "count running processes", NULL},
    {"system-wide", OPT_SYSTEM_WIDE, "a", NULL, "count whole CPUs, a row for each", NULL},
    {"cpu-list", OPT_CPU_LIST, "", "LIST", "count only these CPUs, as 0,2-3", NULL},
    {"pin-command", OPT_PIN_COMMAND, "", NULL, "keep the command on those CPUs", NULL},
    {"per-task", OPT_PER_TASK, "", NULL, "a row for each thread and process", NULL},
    {"follow-all", OPT_PER_TASK, "", NULL, NULL, NULL},
    {"follow-fork", OPT_PER_TASK, "", NULL, NULL, NULL},
    {"follow-vfork", OPT_PER_TASK, "", NULL, NULL, NULL},
    {"follow-pthread", OPT_PER_TASK, "", NULL, NULL, NULL},
    {"follow-exec", OPT_PER_TASK, "", NULL, NULL, NULL},
    {"aggregate-results", OPT_AGGREGATE, "", NULL, "sum the CPUs, tasks or ranks", NULL},
    {"no-inherit", OPT_NO_INHERIT, "", NULL, "count the first task only", NULL},
    {"wait-all", OPT_WAIT_ALL, "", NULL, "wait for every descendant", NULL},
    {"session-timeout", OPT_SESSION_TIMEOUT, "t", "S", "stop after S seconds of counting", NULL},
    {"trigger-start-delay", OPT_START_DELAY, "", "S", "leave out the first S seconds", NULL},
    {"print-interval", OPT_PRINT_INTERVAL, "", "MS", "print counts this often", NULL},

    {"regions", OPT_REGIONS, "", NULL, "count the regions that pfcount.h marks", "Which part"},
    {"control", OPT_CONTROL, "", "CHANNEL", "obey fifo:CTL[,ACK] or fd:CTL[,ACK]", NULL},
    {"start-disabled", OPT_START_DISABLED, "", NULL, "wait for its enable", NULL},
    {"function", OPT_FUNCTION, "", "NAME", "count inside this function; repeatable", NULL},
    {"function-children", OPT_FUNCTION_CHILDREN, "", NULL, "and the tasks that it starts", NULL},
    {"exec-pattern", OPT_EXEC_PATTERN, "", "REGEX", "count only the programs so named", NULL},
    {"exec-exclude-pattern", OPT_EXEC_EXCLUSION, "", "REGEX", "leave those out", NULL},
    {"trigger-code-start-address", OPT_CODE_START, "", "A", "start at a symbol or address", NULL},
    {"trigger-code-stop-address", OPT_CODE_STOP, "", "A", "stop at a symbol or address", NULL},
    {"trigger-data-start-address", OPT_DATA_START, "", "A", "start when it is accessed", NULL},
    {"trigger-data-stop-address", OPT_DATA_STOP, "", "A", "stop when it is accessed", NULL},
    {"trigger-code-repeat", OPT_CODE_REPEAT, "", NULL, "start and stop at every pass", NULL},
    {"trigger-data-repeat", OPT_CODE_REPEAT, "", NULL, NULL, NULL},

    {"simulate", OPT_SIMULATE, "", NULL, "count under Valgrind, without a PMU", "Other sources"},
    {"by-function", OPT_BY_FUNCTION, "", NULL, "a simulated row for each function", NULL},
    {"reproducible", OPT_REPRODUCIBLE, "", NULL, "simulate alike on every machine", NULL},
    {"env", OPT_ENV, "", "NAME[=VALUE]", "add to its fixed environment", NULL},
    {"replay", OPT_REPLAY, "", "LOG", "total a log of counter registers", NULL},
    {"counter-width", OPT_COUNTER_WIDTH, "", "BITS", "the width of the log's counters", NULL},
    {"assume-wraps", OPT_ASSUME_WRAPS, "", NULL, "take every lower value for a wrap", NULL},
    {"trace", OPT_TRACE, "", "FILE", "count a PowerPC simulator trace", NULL},
    {"report", OPT_REPORT, "", NULL, "print or merge saved JSON results", NULL},
    {"reconcile", OPT_RECONCILE, "", NULL, "compare live and simulated counts", NULL},

    {"repeat", OPT_REPEAT, "r", "N|auto", "run N times, or enough; give the mean", "Benchmarks"},
    {"time-budget", OPT_TIME_BUDGET, "", "S", "the most for each case under -r auto", NULL},
    {"warmup", OPT_WARMUP, "", "N", "first run N times without counting", NULL},
    {"setup", OPT_SETUP, "", "LINE", "run LINE before a case's first run", NULL},
    {"prepare", OPT_PREPARE, "", "LINE", "run LINE before each run", NULL},
    {"cleanup", OPT_CLEANUP, "", "LINE", "run LINE after a case's last run", NULL},
    {"no-shell", OPT_NO_SHELL, "", NULL, "split each -c into words, and run those", NULL},
    {"ignore-failure", OPT_IGNORE_FAILURE, "", NULL, "go on after a run that fails", NULL},
    {"baseline", OPT_BASELINE, "", "RESULT", "compare with a saved result", NULL},
    {"max-increase", OPT_MAX_INCREASE, "", "[EVENT=]PERCENT", "exit 124 past this rise", NULL},

    {"name", OPT_NAME, "", "NAME", "name a command", "Sweeps and suites"},
    {"param", OPT_PARAM, "", "NAME=VALUES", "fill {NAME} with each of a,b or 1..9[:2]", NULL},
    {"suite", OPT_SUITE, "", "FILE", "run the cases of a suite", NULL},
    {"only", OPT_ONLY, "", "REGEX", "take only the cases so named", NULL},
    {"jobs", OPT_JOBS, "", "N", "simulate N cases side by side", NULL},
    {"tag", OPT_TAG, "", "KEY=VALUE", "save this with the result", NULL},
    {"history", OPT_HISTORY, "", NULL, "show the course of saved results", NULL},

    {"event-info", OPT_EVENT_INFO, "i", "EVENT", "explain an event or a metric", "Looking up"},
    {"show-events", OPT_LIST, "l", "[REGEX]", "list events and metrics", NULL},
    {"long-show-events", OPT_LONG_LIST, "L", "[REGEX]", "list them with their unit masks", NULL},
    {"info", OPT_HOST_INFO, "I", NULL, "describe this host and its PMUs", NULL},
    {"self-test", OPT_SELF_TEST, "", NULL, "try whether this machine counts right", NULL},
    {"import-tables", OPT_IMPORT, "", "PATH", "read the vendors' tables in Linux's source", NULL},

    {"outfile", OPT_OUTFILE, "o", "FILE", "write to FILE; %h host, %p pid, %r rank", "Output"},
    {"append", OPT_APPEND, "", NULL, "add to FILE", NULL},
    {"format", OPT_FORMAT, "", "FORMAT", "csv, json, markdown, html and more", NULL},
    {"export", OPT_EXPORT, "", "FORMAT:FILE", "write this too; repeatable", NULL},
    {"field-separator", OPT_SEPARATOR, "x", "SEP", "the columns of perf stat -x", NULL},
    {"us-counter-format", OPT_US_FORMAT, "", NULL, "print 1,024", NULL},
    {"eu-counter-format", OPT_EU_FORMAT, "", NULL, "print 1.024", NULL},
    {"hex-counter-format", OPT_HEX_FORMAT, "", NULL, "print 0x0000000000000400", NULL},
    {"with-header", OPT_WITH_HEADER, "", NULL, "describe the host and the run first", NULL},
    {"show-time", OPT_SHOW_TIME, "", NULL, "print real, user and system time", NULL},
    {"no-cmd-output", OPT_NO_OUTPUT, "", "[pipe]", "discard the command's output", NULL},
    {"verbose", OPT_VERBOSE, "v", NULL, "print the plan on stderr first", NULL},
    {"help", OPT_HELP, "h", NULL, "print this help", NULL},
    {"version", OPT_VERSION, "V", NULL, "print the version", NULL},
};
const size_t option_count = COUNT_OF(options);

bool option_has_optional_argument(enum option_id id)
{
    return id == OPT_LIST || id == OPT_LONG_LIST || id == OPT_TOPDOWN || id == OPT_NO_OUTPUT;
}

const char *option_name(enum option_id id)
{
    const struct option_info *option = options;
    while (option->id != id)
        option++;
    return option->name;
}
