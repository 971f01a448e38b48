/* What the command line asks for. Read-only once parsed. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/cpu_list.h"
#include "base/strings.h"
#include "libevents/event_list.h"

enum mode {
    MODE_COUNT,
    MODE_PLAN,
    MODE_REPORT,
    MODE_EVENT_INFO,
    MODE_LIST,
    MODE_LONG_LIST,
    MODE_HOST_INFO,
    MODE_HELP,
    MODE_VERSION,
};

enum source_kind {
    SOURCE_LIVE,
    SOURCE_SIMULATE,
    SOURCE_REPLAY,
    SOURCE_TRACE,
};

enum split {
    SPLIT_TIME,
    SPLIT_RUNS,
    SPLIT_BOXES,
};

enum format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_JSONL,
    FORMAT_MARKDOWN,
    FORMAT_PERF, /* -x */
};

enum counter_format {
    COUNTER_PLAIN,
    COUNTER_US,
    COUNTER_EU,
    COUNTER_HEX,
};

struct command {
    const char *const *argv; /* Ends with NULL. For -c: sh, -c, LINE. */
    const char *line;        /* The LINE of -c, or NULL. */
};

/* One --max-increase. */
struct increase_limit {
    const char *event; /* NULL for every event. */
    double percent;
};

struct output_request {
    const char *file; /* With its % escapes; NULL for stdout. */
    bool append;
    enum format format;
    const char *separator; /* Of -x. */
    enum counter_format counter_format;
    bool with_header;
    bool show_time;
};

struct trigger_request {
    const char *function;
    const char *start; /* A symbol or an address. */
    const char *stop;
    bool repeat;
};

/* Times are in nanoseconds, and 0 or NULL means that the option was not given. */
struct request {
    enum mode mode;
    const char *pattern; /* Of -i, -l or -L. */
    bool verbose;

    struct event_specs events;
    size_t event_list_count;
    unsigned levels;
    struct strings metrics; /* The argument of each -m. */
    struct strings metric_files;
    const char *pmu;
    bool skip_missing;
    enum split split;
    uint64_t switch_timeout;

    struct command *commands;
    size_t command_count;
    bool no_command_output;
    pid_t *pids;
    size_t pid_count;
    bool system_wide;
    struct cpu_list cpus;
    bool pin_command;
    bool per_task;
    bool aggregate;
    bool no_inherit;
    bool wait_all;
    uint64_t session_timeout;
    uint64_t start_delay;
    uint64_t print_interval;
    struct trigger_request trigger;

    enum source_kind source;
    const char *input; /* The log or trace. */
    unsigned counter_width;
    bool assume_wraps;
    struct strings reports;
    bool reconcile;

    unsigned repeat; /* At least 1. */
    unsigned warmup;
    const char *prepare;
    const char *baseline;
    struct increase_limit *limits;
    size_t limit_count;

    struct output_request output;
};

bool request_parse(struct arena *arena, int argc, char **argv, struct request *request,
                   struct error *error);

struct command shell_command(struct arena *arena, const char *line);

bool request_has_trigger(const struct request *request);
