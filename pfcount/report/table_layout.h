/* Fits lines of cells to a width: titles wrap, long places lose their middle, and the columns that
 * still do not fit go into further bands below. Columns only ever grow. All text is escaped
 * already. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"

struct table_cell {
    size_t column;
    const char *text; /* Its last character is a mark or a space. */
};

struct table_line {
    const char *time, *place; /* Either may be empty. */
    struct table_cell *cells;
    size_t count;
};

struct table_lines {
    struct table_line *items;
    size_t count;
};

/* Set `arena` and `room`, which is 0 for any width. */
struct table_layout {
    struct arena *arena;
    size_t room;
    struct table_column *columns;
    size_t column_count;
    size_t time_width, longest_place, place_width;
    bool has_changed;
};

/* Both copy the text. */
size_t table_add_column(struct table_layout *layout, const char *title);
void table_set_unit(struct table_layout *layout, size_t column, const char *unit);
/* Makes room for the lines. Returns whether the header has changed. */
bool table_fit(struct table_layout *layout, struct table_lines lines);
bool table_has_bands(const struct table_layout *layout);
/* Gives the number of lines printed. */
size_t table_print(FILE *out, const struct table_layout *layout, struct table_lines lines,
                   bool has_header);
/* A sentence, over as many lines as it needs. */
void table_print_words(FILE *out, const struct table_layout *layout, const char *words);
