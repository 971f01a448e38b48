/* Users' text, written so that it stays text. Output is always valid UTF-8. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"

/* On one line and harmless to a terminal: control characters and stray bytes become \xNN. */
const char *escape_plain(struct arena *arena, const char *text);

/* The columns that valid UTF-8 takes, at one to a character. */
size_t escape_width(const char *text);

/* A JSON string, in which stray bytes are spelt out or become U+FFFD; or null. */
void escape_json(FILE *out, const char *text, bool spells_stray_bytes);

/* A field, quoted where it must be, that a spreadsheet will not take for a formula. NULL is empty.
 */
void escape_field(FILE *out, const char *text, const char *separator);

/* As the text of HTML or XML, or the value of an attribute. NULL is empty. */
void escape_markup(FILE *out, const char *text);

/* As the value of a Prometheus label, without its quotes. */
const char *escape_label(struct arena *arena, const char *text);

/* As Markdown's running text, and as its code. */
const char *escape_markdown(struct arena *arena, const char *text);
const char *escape_markdown_code(struct arena *arena, const char *text, bool in_table);
