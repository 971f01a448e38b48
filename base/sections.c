#include "base/sections.h"

#include <string.h>

#include "base/text.h"

struct section_text {
    char *rest;
    size_t lines_read;
};

static char *next_physical_line(struct section_text *text)
{
    char *line = text->rest;
    char *end = line + strcspn(line, "\r\n");
    text->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    text->lines_read++;
    *end = '\0';
    return text_trim(line);
}

bool sections_is_comment(const char *text)
{
    return text[0] == '#' || text[0] == ';';
}

/* Joins the lines that a backslash continues. */
static char *next_line(struct section_text *text)
{
    char *line = next_physical_line(text);
    char *end = line + strlen(line);
    while (!sections_is_comment(line) && end > line && end[-1] == '\\') {
        const char *more = next_physical_line(text);
        size_t length = strlen(more);
        end--;
        if (end > line && end[-1] != ' ')
            *end++ = ' ';
        memmove(end, more, length + 1);
        end += length;
    }
    return text_trim(line);
}

char *sections_unquote(char *value)
{
    if ((value[0] != '"' && value[0] != '\'') ||
        strchr(value + 1, value[0]) != strchr(value, 0) - 1)
        return value;
    value[strlen(value) - 1] = '\0';
    return value + 1;
}

bool sections_flag(const char *value, bool *flag, struct error *error)
{
    *flag = text_same(value, "yes") || text_same(value, "true") || text_same(value, "on") ||
            text_same(value, "1");
    return *flag || text_same(value, "no") || text_same(value, "false") ||
           text_same(value, "off") || text_same(value, "0") ||
           error_set(error, "expected yes or no, not '%.80s'", value);
}

static bool take_heading(char *text, struct section_line *line, struct error *error)
{
    for (char *end = text; (end = strchr(end + 1, ']'));) {
        const char *after = end + 1 + strspn(end + 1, " \t");
        if (*after && !sections_is_comment(after))
            continue;
        *end = '\0';
        line->heading = text_trim(text + 1);
        return true;
    }
    return error_set(error, "expected ']' at the end of '%.80s'", text);
}

static bool split_line(char *text, struct section_line *line, struct error *error)
{
    if (text[0] == '[')
        return take_heading(text, line, error);
    char *mark = strpbrk(text, "=:");
    if (mark) {
        line->has_colon = *mark == ':';
        *mark = '\0';
        line->value = text_trim(mark + 1);
    }
    line->key = text_trim(text);
    return true;
}

/* Text copied from a web page has them. */
static void replace_no_break_spaces(char *text)
{
    char *end = text;
    for (; *text; text++) {
        bool is_no_break = text[0] == '\xc2' && text[1] == '\xa0';
        *end++ = (char)(is_no_break ? ' ' : *text);
        text += is_no_break;
    }
    *end = '\0';
}

bool sections_read(const char *label, char *text, size_t size, section_line_reader *read,
                   void *context, struct error *error)
{
    if (memchr(text, '\0', size)) {
        error_set(error, "%s has NUL bytes, as UTF-16 and binary files do", label);
        return error_remedy(error, "save it as UTF-8 text");
    }
    replace_no_break_spaces(text);
    for (struct section_text rest = {text + text_bom_length(text), 0}; *rest.rest;) {
        struct section_line line = {.number = rest.lines_read + 1};
        char *whole = next_line(&rest);
        if (*whole && !sections_is_comment(whole) &&
            !(split_line(whole, &line, error) && read(context, line, error)))
            return error_context(error, "%s: line %zu", label, line.number);
    }
    return true;
}
