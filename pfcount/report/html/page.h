/* The page's frame and style, and its plain parts. It loads nothing, and runs nothing. */
#pragma once

#include <stdio.h>

#include "pfcount/report/grid.h"

void page_begin(FILE *out, const char *title);
void page_end(FILE *out);

/* All text is escaped here. `attributes` is not, and may be empty. */
void page_element(FILE *out, const char *tag, const char *attributes, const char *text);
void page_list(FILE *out, const char *title, const char *const *items, size_t count);
void page_grids(FILE *out, struct grids grids);
/* Says that so many of `what` are not shown, unless that is none. */
void page_omission(FILE *out, size_t count, const char *what);

/* The name of its class. */
const char *page_tone(enum tone tone);
