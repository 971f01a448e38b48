/* The table of options, from which the parser, --help and the shells' completion are made. */
#pragma once

#include <stddef.h>

#include "base/arena.h"

enum option_id {
    OPT_EVENTS,
    OPT_FILTER,
    OPT_DETAILED,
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
    OPT_TID,
    OPT_SYSTEM_WIDE,
    OPT_CPU_LIST,
    OPT_CGROUP,
    OPT_PER_CPU,
    OPT_PER_CORE,
    OPT_PER_DIE,
    OPT_PER_SOCKET,
    OPT_PER_NODE,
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
    OPT_SORT,
    OPT_TOP,
    OPT_HIDE_ZERO,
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

enum option_trait {
    MAY_OMIT_ARGUMENT = 1 << 0,
    TAKES_FILE = 1 << 1,
    IS_PFMONS = 1 << 2, /* Another name for the first option that has its id. */
    IS_PERFS = 1 << 3,  /* Likewise. */
    IS_IN_MS = 1 << 4,  /* Where that takes seconds. */
};

/* The names are in the table itself: the linker would scatter them over many pages. */
struct option_info {
    char name[28];
    enum option_id id;
    char letters[4];      /* Its short forms. */
    const char *argument; /* NULL for none; in brackets if it is optional. */
    const char *help;     /* May be NULL for another name. */
    unsigned traits;
};

extern const struct option_info options[];
extern const size_t option_count;

/* The words that its argument may be, ending with NULL; or NULL. */
const char *const *option_choices(enum option_id id);
const char *option_help(struct arena *arena, const struct option_info *option);
const char *option_name(enum option_id id);
/* NULL if there is none. */
const struct option_info *option_of_letter(char letter);
