/* Prints results in the format asked for. Callers pass a memory stream, and write it out whole. */
#pragma once

#include <stdio.h>

#include "pfcount/history/history.h"
#include "pfcount/report/json.h"
#include "pfcount/result/result.h"

struct report {
    const struct output_spec *options;
    const struct result *result;
    const struct history *history; /* If there is one, the result has only its notes. */
    bool terminal;                 /* The output is for a person: histograms are drawn. */
    bool colour;
    size_t width, height;    /* That a table must fit; 0 for any. */
    bool is_sorted, has_top; /* By the options of those names. */
    bool continues;          /* It is appended to earlier output, so CSV needs no header. */
    const char *first_line;  /* Of the file that it is appended to, or NULL. */
    /* Kept by the functions below; start at 0. */
    bool begun;
    size_t rows_printed;
    bool has_intervals;
    bool folded;
    size_t value_width;
    struct json_writer json;
    struct plots *intervals;
    struct tableau *tableau;
};

/* The rows of one interval, after whatever must open the output. `out` is NULL for a format that
 * cannot be appended to, which writes all at the end. */
void report_interval(struct report *report, FILE *out, const struct rows *rows);

/* The result's rows and comparisons, with whatever must open and close the output. */
void report_finish(struct report *report, FILE *out);

/* Adds to the notes what the format cannot hold. */
void report_note_omissions(const struct report *report);
