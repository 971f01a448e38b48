#include "pfcount/request/options.h"

#include <string.h>

#include "base/arena.h"
#include "pfcount/job/output_spec.h"

/* A new name must not be one of the abbreviations in abbreviations.c. */
const struct option_info options[] = {
    {"events", OPT_EVENTS, "e", "LIST", "events to count, separated by commas", 0},
    {"filter", OPT_FILTER, "", "EXPR", "narrow the tracepoint before it", 0},
    {"detailed", OPT_DETAILED, "d", NULL, "add cache events; repeat for more", 0},
    {"user-level", OPT_USER_LEVEL, "u3", NULL, "count at user level (the default)", 0},
    {"kernel-level", OPT_KERNEL_LEVEL, "k0", NULL, "count at kernel level; with -u, both", 0},
    {"priv-levels", OPT_PRIV_LEVELS, "", "LIST", "levels of each event of the last -e", 0},
    {"metrics", OPT_METRICS, "mM", "LIST", "metrics, by name or as NAME=FORMULA", 0},
    {"metric-file", OPT_METRIC_FILE, "", "FILE", "read definitions of metrics", TAKES_FILE},
    {"topdown", OPT_TOPDOWN, "", "[LEVEL]", "find the core's bottleneck", MAY_OMIT_ARGUMENT},
    {"pmu", OPT_PMU, "", "MODEL", "look up, plan or replay for another CPU", 0},
    {"skip-missing", OPT_SKIP_MISSING, "", NULL, "run although some events are missing", 0},
    {"check-events-only", OPT_CHECK_EVENTS, "", NULL, "print the plan and run nothing", 0},
    {"split", OPT_SPLIT, "", "HOW", "share counters by time, runs or boxes", 0},
    {"switch-timeout", OPT_SWITCH_TIMEOUT, "", "MS", "give each -e turns of this length", 0},

    {"shell", OPT_SHELL, "c", "LINE", "run LINE with sh -c; compare several", 0},
    {"attach-task", OPT_ATTACH, "p", "PID[,PID]", "count running processes", 0},
    {"tid", OPT_TID, "", "TID[,TID]", "count running threads", 0},
    {"system-wide", OPT_SYSTEM_WIDE, "a", NULL, "count whole CPUs, a row for each", 0},
    {"cpu-list", OPT_CPU_LIST, "C", "LIST", "count only these CPUs, as 0,2-3", 0},
    {"cgroup", OPT_CGROUP, "G", "PATH[,PATH]", "count cgroups, a row for each; takes *", 0},
    {"no-aggr", OPT_PER_CPU, "A", NULL, "a row for each CPU, of cgroups too", 0},
    {"per-core", OPT_PER_CORE, "", NULL, "sum whole CPUs by core", 0},
    {"per-die", OPT_PER_DIE, "", NULL, "by die", 0},
    {"per-socket", OPT_PER_SOCKET, "", NULL, "by socket", 0},
    {"per-node", OPT_PER_NODE, "", NULL, "by NUMA node", 0},
    {"pin-command", OPT_PIN_COMMAND, "", NULL, "keep the command on those CPUs", 0},
    {"per-task", OPT_PER_TASK, "", NULL, "a row for each thread and process", 0},
    {"follow-all", OPT_PER_TASK, "", NULL, NULL, IS_PFMONS},
    {"follow-fork", OPT_PER_TASK, "", NULL, NULL, IS_PFMONS},
    {"follow-vfork", OPT_PER_TASK, "", NULL, NULL, IS_PFMONS},
    {"follow-pthread", OPT_PER_TASK, "", NULL, NULL, IS_PFMONS},
    {"follow-exec", OPT_PER_TASK, "", NULL, NULL, IS_PFMONS},
    {"aggregate-results", OPT_AGGREGATE, "", NULL, "sum the CPUs, tasks or ranks", 0},
    {"no-inherit", OPT_NO_INHERIT, "", NULL, "count the first task only", 0},
    {"wait-all", OPT_WAIT_ALL, "", NULL, "wait for every descendant", 0},
    {"session-timeout", OPT_SESSION_TIMEOUT, "t", "S", "stop after S seconds of counting", 0},
    {"trigger-start-delay", OPT_START_DELAY, "", "S", "leave out the first S seconds", 0},
    {"print-interval", OPT_PRINT_INTERVAL, "", "MS", "print counts this often", 0},

    {"regions", OPT_REGIONS, "", NULL, "count the regions that pfcount.h marks", 0},
    {"control", OPT_CONTROL, "", "CHANNEL", "obey fifo:CTL[,ACK] or fd:CTL[,ACK]", 0},
    {"start-disabled", OPT_START_DISABLED, "", NULL, "wait for its enable", 0},
    {"function", OPT_FUNCTION, "", "NAME", "count inside this function; repeatable", 0},
    {"function-children", OPT_FUNCTION_CHILDREN, "", NULL, "and the tasks that it starts", 0},
    {"exec-pattern", OPT_EXEC_PATTERN, "", "REGEX", "count only the programs so named", 0},
    {"exec-exclude-pattern", OPT_EXEC_EXCLUSION, "", "REGEX", "leave those out", 0},
    {"trigger-code-start-address", OPT_CODE_START, "", "A", "start at a symbol or address", 0},
    {"trigger-code-stop-address", OPT_CODE_STOP, "", "A", "stop at a symbol or address", 0},
    {"trigger-data-start-address", OPT_DATA_START, "", "A", "start when it is accessed", 0},
    {"trigger-data-stop-address", OPT_DATA_STOP, "", "A", "stop when it is accessed", 0},
    {"trigger-code-repeat", OPT_CODE_REPEAT, "", NULL, "start and stop at every pass", 0},
    {"trigger-data-repeat", OPT_CODE_REPEAT, "", NULL, NULL, IS_PFMONS},

    {"simulate", OPT_SIMULATE, "", NULL, "count under Valgrind, without a PMU", 0},
    {"by-function", OPT_BY_FUNCTION, "", NULL, "a simulated row for each function", 0},
    {"reproducible", OPT_REPRODUCIBLE, "", NULL, "simulate alike on every machine", 0},
    {"env", OPT_ENV, "", "NAME[=VALUE]", "add to its fixed environment", 0},
    {"replay", OPT_REPLAY, "", "LOG", "total a log of counter registers", TAKES_FILE},
    {"counter-width", OPT_COUNTER_WIDTH, "", "BITS", "the width of the log's counters", 0},
    {"assume-wraps", OPT_ASSUME_WRAPS, "", NULL, "take every lower value for a wrap", 0},
    {"trace", OPT_TRACE, "", "FILE", "count a PowerPC simulator trace", TAKES_FILE},
    {"report", OPT_REPORT, "", NULL, "print or merge saved JSON results", 0},
    {"reconcile", OPT_RECONCILE, "", NULL, "compare live and simulated counts", 0},

    {"repeat", OPT_REPEAT, "r", "N|auto", "run N times, or enough; give the mean", 0},
    {"time-budget", OPT_TIME_BUDGET, "", "S", "the most for each case under -r auto", 0},
    {"warmup", OPT_WARMUP, "", "N", "first run N times without counting", 0},
    {"setup", OPT_SETUP, "", "LINE", "run LINE before a case's first run", 0},
    {"prepare", OPT_PREPARE, "", "LINE", "run LINE before each run", 0},
    {"cleanup", OPT_CLEANUP, "", "LINE", "run LINE after a case's last run", 0},
    {"no-shell", OPT_NO_SHELL, "", NULL, "split each -c into words, and run those", 0},
    {"ignore-failure", OPT_IGNORE_FAILURE, "", NULL, "go on after a run that fails", 0},
    {"baseline", OPT_BASELINE, "", "RESULT", "compare with a saved result", TAKES_FILE},
    {"max-increase", OPT_MAX_INCREASE, "", "[EVENT=]PERCENT", "exit 124 past this rise", 0},

    {"name", OPT_NAME, "", "NAME", "name a command", 0},
    {"param", OPT_PARAM, "", "NAME=VALUES", "fill {NAME} with each of a,b or 1..9[:2]", 0},
    {"suite", OPT_SUITE, "", "FILE", "run the cases of a suite", TAKES_FILE},
    {"only", OPT_ONLY, "", "REGEX", "take only the cases so named", 0},
    {"jobs", OPT_JOBS, "", "N", "simulate N cases side by side", 0},
    {"tag", OPT_TAG, "", "KEY=VALUE", "save this with the result", 0},
    {"history", OPT_HISTORY, "", NULL, "show the course of saved results", 0},

    {"event-info", OPT_EVENT_INFO, "i", "EVENT", "explain an event or a metric", 0},
    {"show-events", OPT_LIST, "l", "[REGEX]", "list events and metrics", MAY_OMIT_ARGUMENT},
    {"long-show-events", OPT_LONG_LIST, "L", "[REGEX]", "list them with their unit masks",
     MAY_OMIT_ARGUMENT},
    {"info", OPT_HOST_INFO, "I", NULL, "describe this host and its PMUs", 0},
    {"self-test", OPT_SELF_TEST, "", NULL, "try whether this machine counts right", 0},
    {"import-tables", OPT_IMPORT, "", "PATH", "read the vendors' tables in Linux's source",
     TAKES_FILE},

    {"outfile", OPT_OUTFILE, "o", "FILE", "write to FILE; %h host, %p pid, %r rank", TAKES_FILE},
    {"append", OPT_APPEND, "", NULL, "add to FILE", 0},
    {"format", OPT_FORMAT, "", "FORMAT", "table, csv, json, html and more", 0},
    {"export", OPT_EXPORT, "", "FORMAT:FILE", "write this too; repeatable", 0},
    {"field-separator", OPT_SEPARATOR, "x", "SEP", "the columns of perf stat -x", 0},
    {"sort", OPT_SORT, "", "[EVENT]", "print the largest first", MAY_OMIT_ARGUMENT},
    {"top", OPT_TOP, "", "N", "print only the N largest", 0},
    {"hide-zero", OPT_HIDE_ZERO, "", NULL, "leave out the counts of 0", 0},
    {"us-counter-format", OPT_US_FORMAT, "", NULL, "print 1,024", 0},
    {"eu-counter-format", OPT_EU_FORMAT, "", NULL, "print 1.024", 0},
    {"hex-counter-format", OPT_HEX_FORMAT, "", NULL, "print 0x0000000000000400", 0},
    {"with-header", OPT_WITH_HEADER, "", NULL, "describe the host and the run first", 0},
    {"show-time", OPT_SHOW_TIME, "", NULL, "print real, user and system time", 0},
    {"no-cmd-output", OPT_NO_OUTPUT, "", "[pipe]", "discard the command's output",
     MAY_OMIT_ARGUMENT},
    {"verbose", OPT_VERBOSE, "v", NULL, "print the plan on stderr first", 0},
    {"help", OPT_HELP, "h", NULL, "print this help", 0},
    {"version", OPT_VERSION, "V", NULL, "print the version", 0},

    {"event", OPT_EVENTS, "", "LIST", NULL, IS_PERFS},
    {"all-user", OPT_USER_LEVEL, "", NULL, NULL, IS_PERFS},
    {"all-kernel", OPT_KERNEL_LEVEL, "", NULL, NULL, IS_PERFS},
    {"td-level", OPT_TOPDOWN, "", "LEVEL", NULL, IS_PERFS},
    {"pid", OPT_ATTACH, "", "PID[,PID]", NULL, IS_PERFS},
    {"all-cpus", OPT_SYSTEM_WIDE, "", NULL, NULL, IS_PERFS},
    {"per-thread", OPT_PER_TASK, "", NULL, NULL, IS_PERFS},
    {"timeout", OPT_SESSION_TIMEOUT, "", "MS", NULL, IS_PERFS | IS_IN_MS},
    {"delay", OPT_START_DELAY, "D", "MS", "start late; -1 is --start-disabled",
     IS_PERFS | IS_IN_MS},
    {"interval-print", OPT_PRINT_INTERVAL, "", "MS", NULL, IS_PERFS},
    {"output", OPT_OUTFILE, "", "FILE", NULL, IS_PERFS | TAKES_FILE},
    {"json-output", OPT_FORMAT, "j", NULL, "perf's name for --format jsonl", IS_PERFS},
    {"big-num", OPT_US_FORMAT, "B", NULL, NULL, IS_PERFS},
};
const size_t option_count = COUNT_OF(options);

const char *const *option_choices(enum option_id id)
{
    static const char *const splits[] = {"time", "runs", "boxes", NULL};
    static const char *const sinks[] = {"null", "pipe", NULL};
    return id == OPT_SPLIT       ? splits
           : id == OPT_NO_OUTPUT ? sinks
           : id == OPT_FORMAT    ? format_names
                                 : NULL;
}

const char *option_help(struct arena *arena, const struct option_info *option)
{
    return option->help ? option->help
                        : arena_printf(arena, "%s's name for --%s",
                                       option->traits & IS_PERFS ? "perf" : "pfmon",
                                       option_name(option->id));
}

const char *option_name(enum option_id id)
{
    const struct option_info *option = options;
    while (option->id != id)
        option++;
    return option->name;
}

const struct option_info *option_of_letter(char letter)
{
    for (const struct option_info *option = options; letter && option < options + option_count;
         option++)
        if (strchr(option->letters, letter))
            return option;
    return NULL;
}
