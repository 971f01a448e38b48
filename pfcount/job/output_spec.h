/* Where results go, and in what form. */
#pragma once

#include <stdbool.h>

enum format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_JSONL,
    FORMAT_MARKDOWN,
    FORMAT_CALLGRIND,
    FORMAT_PERF, /* -x */
};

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
