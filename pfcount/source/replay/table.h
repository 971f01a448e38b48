/* Streams a table as firmware, a debugger or a spreadsheet writes it. */
#pragma once

#include <csv.h>

#include "pfcount/source/feed.h"

struct cells {
    char *text;
    const char **items; /* Trimmed, and without the empty ones at the end. */
    size_t count;
    size_t text_used, cells_seen;
};

struct table {
    struct feed feed;
    struct csv_parser parser;
    uint64_t line_number;
    char separator; /* A space stands for any run of spaces. */
    struct cells header, row;
    uint64_t header_line;
    uint64_t title_lines; /* Text above the header, other than comments. */
    bool row_is_waiting;
    bool failed;
};

/* Reads as far as the first row of values. The header is the last line of names above it. */
bool table_open(struct table *table, const struct source *source, struct error *error);
/* Fills `row`. False at the end, or if `failed`. */
bool table_next_row(struct table *table, struct error *error);
void table_close(struct table *table);

const char *table_cell(const struct table *table, size_t column);
/* Puts the file, the current line and the column before the error's cause. Returns false. */
bool table_blame(const struct table *table, size_t column, struct error *error);
