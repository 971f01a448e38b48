/* Where results go, and in what form. */
#pragma once

#include <stdbool.h>

enum format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_JSONL,
    FORMAT_MARKDOWN,
    FORMAT_TABLE,
    FORMAT_CALLGRIND,
    FORMAT_JUNIT,
    FORMAT_BMF,
    FORMAT_HTML,
    FORMAT_PROMETHEUS,
    FORMAT_PERF, /* -x */
};

/* FORMAT_PERF has none, and so ends the list. */
extern const char *const format_names[FORMAT_PERF + 1];

/* Whether it may share stdout with the command. */
bool format_is_for_people(enum format format);
/* Whether a file may hold several outputs of this format. */
bool format_can_be_appended(enum format format);

enum counter_format {
    COUNTER_PLAIN,
    COUNTER_US,
    COUNTER_EU,
    COUNTER_HEX,
};

struct output_spec {
    const char *file; /* With its % escapes; NULL for stdout. */
    bool append;
    enum format format;
    const char *separator; /* Of -x. */
    enum counter_format counter_format;
    bool with_header;
    bool show_time;
};
