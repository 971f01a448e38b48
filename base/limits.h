/* Input past one of these is refused. pfcount(1) states them under LIMITS. */
#pragma once

enum {
    MAX_EVENTS = 4096,
    MAX_EVENT_NAME = 1024,
    MAX_METRICS = 1024,
    MAX_FORMULA_DEPTH = 64,
    MAX_LINE_BYTES = 1 << 20,
    MAX_METRIC_FILE_BYTES = 1 << 20,
    MAX_RESULT_FILE_BYTES = 256 << 20,
    MAX_TABLE_FILE_BYTES = 32 << 20,
    MAX_TABLE_BYTES = 64 << 20,
    MAX_TABLE_FORMULA_BYTES = 1 << 14,
    MAX_INDEX_BYTES = 512 << 20,
    MAX_CPUS = 8192,
    MAX_CGROUPS = 10000,
    MAX_RUNS = 1000000,
    MAX_CASES = 10000,
    MAX_PARAMETERS = 32,
    MAX_SWEPT_VALUES = 1000000,
    MAX_SWEPT_BYTES = 64 << 20,
    MAX_SUITE_BYTES = 4 << 20,
    MAX_SUITE_SETTINGS = 256, /* Of one section, or of those above the first. */
    MAX_WORKERS = 1024,
    MAX_HISTORY_RESULTS = 1000000,
    MAX_HISTORY_COURSES = 200000,
    MAX_HISTORY_POINTS = 4000000,
    MAX_FUNCTIONS = 4096,
    MAX_PHASES = 1 << 16,
    MAX_BOOK_BYTES = 256 << 20,
    MAX_NOTES = 1000,
};
