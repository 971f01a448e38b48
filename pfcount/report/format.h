/* What each output format provides. `scratch` lasts for the one call. */
#pragma once

#include "pfcount/report/report.h"

struct writer {
    struct report *report;
    const struct result *result;
    FILE *out;
    struct json_writer *json;
    struct arena *scratch;
};

/* Any function may be NULL. */
struct format_ops {
    void (*begin)(const struct writer *writer);
    /* Gets no hidden rows. report->rows_printed counts those of earlier calls. */
    void (*rows)(const struct writer *writer, const struct rows *rows);
    void (*end)(const struct writer *writer);
    bool has_function_grids; /* It shows the largest functions there, and gets no rows of any. */
    void (*history)(const struct writer *writer, const struct history *history);
    void (*note_omissions)(const struct report *report);
};

extern const struct format_ops text_format;
extern const struct format_ops csv_format;
extern const struct format_ops json_format;
extern const struct format_ops jsonl_format;
extern const struct format_ops markdown_format;
extern const struct format_ops callgrind_format;
extern const struct format_ops junit_format;
extern const struct format_ops bmf_format;
extern const struct format_ops html_format;
extern const struct format_ops table_format;
extern const struct format_ops prometheus_format;
extern const struct format_ops perf_format;

/* The lines that text and -x share, each beginning with #. */
void comment_header(const struct writer *writer);
/* Names the command of rows->items[index], if there are several and its rows begin there. */
void comment_command(const struct writer *writer, const struct rows *rows, size_t index);
/* What follows the rows, and a history, in text and in a table. */
void text_print_end(const struct writer *writer);
void text_print_history(const struct writer *writer, const struct history *history);
