#include "pfcount/report/escape.h"

#include <csv.h>
#include <string.h>
#include <sys/param.h>

static bool is_continuation(unsigned char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The length of the UTF-8 character at `text`, or 0 if it is not well formed. */
static size_t character_length(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0x80)
        return 1;
    if (byte[0] < 0xc2 || byte[0] > 0xf4)
        return 0;
    size_t length = 2U + (byte[0] >= 0xe0) + (byte[0] >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if (!is_continuation(byte[i]))
            return 0;
    bool overlong = (byte[0] == 0xe0 && byte[1] < 0xa0) || (byte[0] == 0xf0 && byte[1] < 0x90);
    bool surrogate = byte[0] == 0xed && byte[1] >= 0xa0;
    bool too_high = byte[0] == 0xf4 && byte[1] >= 0x90;
    return overlong || surrogate || too_high ? 0 : length;
}

/* Of a well-formed character. Its last byte is then its code. */
static bool is_control(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;
    return byte[0] < 0x20 || byte[0] == 0x7f || (byte[0] == 0xc2 && byte[1] < 0xa0);
}

/* Of the printable ASCII that begins the text, up to any backslash or `stop` if that is given. */
static size_t plain_length(const char *text, char stop)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && !(stop && (*end == stop || *end == '\\')))
        end++;
    return (size_t)(end - text);
}

static char *escape_controls(struct arena *arena, const char *text, const char *kept)
{
    char *escaped = arena_alloc(arena, strlen(text) + 1, strlen("\\xNN"));
    for (char *end = escaped; *text;) {
        size_t length = character_length(text);
        if (length > 0 && (!is_control(text) || strchr(kept, *text))) {
            end = mempcpy(end, text, length);
            text += length;
        } else {
            end +=
                *text == '\n' ? sprintf(end, "\\n") : sprintf(end, "\\x%02x", (unsigned char)*text);
            text++;
        }
    }
    return escaped;
}

const char *escape_plain(struct arena *arena, const char *text)
{
    return text[plain_length(text, '\0')] ? escape_controls(arena, text, "") : text;
}

size_t escape_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += !is_continuation((unsigned char)*text);
    return width;
}

void escape_json(FILE *out, const char *text, bool spells_stray_bytes)
{
    if (!text) {
        fputs("null", out);
        return;
    }
    fputc('"', out);
    for (size_t length = 0; *text; text += MAX(length, 1)) {
        length = plain_length(text, '"');
        length = length > 0 ? length : character_length(text);
        if (length == 0 && spells_stray_bytes)
            fprintf(out, "\\\\x%02x", (unsigned char)*text);
        else if (length == 0)
            fputs("\\ufffd", out);
        else if (is_control(text))
            fprintf(out, "\\u%04x", (unsigned char)text[length - 1]);
        else if (*text == '"' || *text == '\\')
            fprintf(out, "\\%c", *text);
        else
            fwrite(text, 1, length, out);
    }
    fputc('"', out);
}

void escape_field(FILE *out, const char *text, const char *separator)
{
    if (!text || !*text)
        return;
    struct arena scratch = {0};
    const char *field = escape_controls(&scratch, text, "\t\r\n");
    char first = field[strspn(field, " ")];
    if (first && strchr("=+-@\t\r\n", first))
        field = arena_printf(&scratch, "'%s", field);
    /* A spreadsheet may split at a semicolon or a tab, whatever the separator. */
    if (strpbrk(field, "\";\t\r\n") || strstr(field, separator))
        csv_fwrite(out, field, strlen(field));
    else
        fputs(field, out);
    arena_release(&scratch);
}

void escape_markup(FILE *out, const char *text)
{
    struct arena scratch = {0};
    for (const char *at = escape_plain(&scratch, text ? text : ""); *at; at++) {
        /* XML has no U+FFFE or U+FFFF. */
        bool is_barred = strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0;
        if (is_barred || strchr("&<>\"'", *at))
            fprintf(out, "&#%d;", is_barred ? 0xfffd : *at);
        else
            fputc(*at, out);
        at += is_barred ? 2 : 0;
    }
    arena_release(&scratch);
}

static const char *with_backslashes(struct arena *arena, const char *text, const char *special)
{
    char *escaped = arena_alloc(arena, strlen(text) + 1, 2);
    for (char *end = escaped; *text; text++) {
        if (strchr(special, *text))
            *end++ = '\\';
        *end++ = *text;
    }
    return escaped;
}

const char *escape_label(struct arena *arena, const char *text)
{
    return with_backslashes(arena, escape_plain(arena, text), "\\\"");
}

const char *escape_markdown(struct arena *arena, const char *text)
{
    return with_backslashes(arena, escape_plain(arena, text), "\\`*_[]<>|&~#$@");
}

static size_t most_backticks_in_a_row(const char *text)
{
    size_t most = 0;
    for (size_t run = 0; *text; text++) {
        run = *text == '`' ? run + 1 : 0;
        most = MAX(most, run);
    }
    return most;
}

const char *escape_markdown_code(struct arena *arena, const char *text, bool in_table)
{
    if (!*text)
        return "";
    size_t backticks = most_backticks_in_a_row(text);
    const char *fence = memset(arena_alloc(arena, backticks + 2, 1), '`', backticks + 1);
    const char *padding = backticks > 0 ? " " : "";
    const char *code = with_backslashes(arena, escape_plain(arena, text), in_table ? "|" : "");
    return arena_printf(arena, "%s%s%s%s%s", fence, padding, code, padding, fence);
}
