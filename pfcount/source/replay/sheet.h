/* Streams a register log as firmware, a debugger or a spreadsheet writes it. */
#pragma once

#include <csv.h>

#include "pfcount/source/feed.h"

struct sheet_row {
    char *text;
    const char **items; /* Trimmed, and without the empty ones at the end. */
    size_t count;
    size_t text_used, cells_seen;
};

struct sheet {
    struct feed feed;
    struct csv_parser parser;
    uint64_t line_number;
    char separator; /* A space stands for any run of spaces. */
    struct sheet_row header, row;
    uint64_t header_line;
    uint64_t title_lines; /* Text above the header, other than comments. */
    bool row_is_waiting;
    bool failed;
};

/* Reads as far as the first row of values. The header is the last line of names above it. */
bool sheet_open(struct sheet *sheet, const struct source *source, struct error *error);
/* Fills `row`. False at the end, or if `failed`. */
bool sheet_next_row(struct sheet *sheet, struct error *error);
void sheet_close(struct sheet *sheet);

const char *sheet_cell(const struct sheet *sheet, size_t column);
/* Puts the file, the current line and the column before the error's cause. Returns false. */
bool sheet_blame(const struct sheet *sheet, size_t column, struct error *error);
