/* The tables that text, Markdown and HTML all print. */
#pragma once

#include "pfcount/report/report.h"

enum {
    MOST_COLUMNS = 11
};

enum cell_kind {
    CELL_WORDS,
    CELL_NAME, /* As the user typed it. */
    CELL_NUMBER,
};

struct grid_column {
    const char *title;
    enum cell_kind kind;
};

enum __attribute__((packed)) tone {
    TONE_PLAIN,
    TONE_FAINT,
    TONE_STRONG,
    TONE_GOOD,
    TONE_DOUBTFUL,
    TONE_BAD,
};

/* Cells are not escaped, and may be NULL. */
struct grid_line {
    const char *cells[MOST_COLUMNS];
    enum tone tones[MOST_COLUMNS];
};

struct grid {
    const char *title;
    const char *subject; /* The user's text that ends the title, or NULL. */
    const struct grid_column *columns;
    size_t column_count;
    struct grid_line *lines;
    size_t line_count;
};

struct grids {
    struct grid *items;
    size_t count;
};

/* All that a result has, but for its rows. */
struct grids report_grids(struct arena *arena, const struct report *report);

/* It is valid until the next is added. */
struct grid *grids_add(struct grids *grids, struct arena *arena, const char *title,
                       const struct grid_column *columns, size_t column_count);

/* Copies the cells. */
void grid_add_line(struct arena *arena, struct grid *grid, const struct grid_line *line);

/* A column without any cell is not printed. */
bool grid_uses_column(const struct grid *grid, size_t column);
