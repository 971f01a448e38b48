/* The syntax that metric files and suites share: KEY = VALUE lines, under [NAME] headings. */
#pragma once

#include "base/error.h"

struct section_line {
    size_t number; /* Where it began. */
    char *heading; /* The name in brackets; the rest is then NULL. */
    char *key;
    char *value; /* With any comment and quotes; NULL if the line has no = or colon. */
    bool has_colon;
};

/* It may return false to stop, with the error set. */
typedef bool section_line_reader(void *context, struct section_line line, struct error *error);

/* `text` is cut up in place, and ends with a NUL after its `size` bytes. Errors name the line. */
bool sections_read(const char *label, char *text, size_t size, section_line_reader *read,
                   void *context, struct error *error);

bool sections_is_comment(const char *text);
char *sections_unquote(char *value);
bool sections_flag(const char *value, bool *flag, struct error *error);
