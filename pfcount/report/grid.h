/* The tables that text and Markdown both print: comparisons, gaps and the ranks' balance. */
#pragma once

#include "pfcount/report/report.h"

enum {
    MOST_COLUMNS = 10
};

enum column_kind {
    COLUMN_WORDS,
    COLUMN_NAME, /* As the user typed it. */
    COLUMN_NUMBER,
};

struct column {
    const char *title;
    enum column_kind kind;
};

enum tone {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_STRONG,
    TONE_GOOD,
    TONE_DOUBTFUL,
    TONE_BAD,
};

/* Cells are not escaped, and may be NULL. */
struct table_line {
    const char *cells[MOST_COLUMNS];
    enum tone tones[MOST_COLUMNS];
};

struct table {
    const char *title;
    const char *subject; /* The user's text that ends the title, or NULL. */
    const struct column *columns;
    size_t column_count;
    struct table_line *lines;
    size_t line_count;
};

struct tables {
    struct table *items;
    size_t count;
};

struct tables report_tables(struct arena *arena, const struct report *report);

/* A column without any cell is not printed. */
bool table_uses_column(const struct table *table, size_t column);
