/* The table of options, from which both the parser and --help are made. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum option_id {
    OPT_EVENTS,
    OPT_USER_LEVEL,
    OPT_KERNEL_LEVEL,
    OPT_PRIV_LEVELS,
    OPT_METRICS,
    OPT_METRIC_FILE,
    OPT_TOPDOWN,
    OPT_PMU,
    OPT_SKIP_MISSING,
    OPT_CHECK_EVENTS,
    OPT_SPLIT,
    OPT_SWITCH_TIMEOUT,
    OPT_SHELL,
    OPT_ATTACH,
    OPT_SYSTEM_WIDE,
    OPT_CPU_LIST,
    OPT_PIN_COMMAND,
    OPT_PER_TASK,
    OPT_AGGREGATE,
    OPT_NO_INHERIT,
    OPT_WAIT_ALL,
    OPT_SESSION_TIMEOUT,
    OPT_START_DELAY,
    OPT_PRINT_INTERVAL,
    OPT_REGIONS,
    OPT_CONTROL,
    OPT_START_DISABLED,
    OPT_FUNCTION,
    OPT_FUNCTION_CHILDREN,
    OPT_EXEC_PATTERN,
    OPT_EXEC_EXCLUSION,
    OPT_CODE_START,
    OPT_CODE_STOP,
    OPT_DATA_START,
    OPT_DATA_STOP,
    OPT_CODE_REPEAT,
    OPT_SIMULATE,
    OPT_BY_FUNCTION,
    OPT_REPRODUCIBLE,
    OPT_ENV,
    OPT_REPLAY,
    OPT_COUNTER_WIDTH,
    OPT_ASSUME_WRAPS,
    OPT_TRACE,
    OPT_REPORT,
    OPT_RECONCILE,
    OPT_REPEAT,
    OPT_WARMUP,
    OPT_PREPARE,
    OPT_BASELINE,
    OPT_MAX_INCREASE,
    OPT_TIME_BUDGET,
    OPT_SETUP,
    OPT_CLEANUP,
    OPT_NO_SHELL,
    OPT_IGNORE_FAILURE,
    OPT_NAME,
    OPT_PARAM,
    OPT_SUITE,
    OPT_ONLY,
    OPT_JOBS,
    OPT_TAG,
    OPT_HISTORY,
    OPT_EXPORT,
    OPT_EVENT_INFO,
    OPT_LIST,
    OPT_LONG_LIST,
    OPT_HOST_INFO,
    OPT_SELF_TEST,
    OPT_IMPORT,
    OPT_OUTFILE,
    OPT_APPEND,
    OPT_FORMAT,
    OPT_SEPARATOR,
    OPT_US_FORMAT,
    OPT_EU_FORMAT,
    OPT_HEX_FORMAT,
    OPT_WITH_HEADER,
    OPT_SHOW_TIME,
    OPT_NO_OUTPUT,
    OPT_VERBOSE,
    OPT_HELP,
    OPT_VERSION,
    OPTION_IDS,
};

/* The names are in the table itself: the linker would scatter them over many pages. */
struct option_info {
    char name[28];
    enum option_id id;
    char letters[4];      /* Its short forms. */
    const char *argument; /* NULL for none; in brackets if it is optional. */
    const char *help;     /* NULL for another name of the option above. */
    const char *heading;  /* Of the part of --help that starts here. */
};

extern const struct option_info options[];
extern const size_t option_count;

bool option_has_optional_argument(enum option_id id);
const char *option_name(enum option_id id);
