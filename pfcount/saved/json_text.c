#include "pfcount/saved/json_text.h"

#include <stdlib.h>
#include <string.h>

enum {
    DIGITS_OF_INT64_MAX = 19
};

static size_t run_of(const char *text, const char *end, const char *accepted)
{
    const char *next = text;
    while (next < end && *next && strchr(accepted, *next))
        next++;
    return (size_t)(next - text);
}

void span_skip_space(struct span *span)
{
    span->at += run_of(span->at, span->end, " \t\r\n");
}

bool span_take(struct span *span, char sign)
{
    span_skip_space(span);
    bool is_next = span->at < span->end && *span->at == sign;
    span->at += is_next;
    return is_next;
}

static size_t string_length(const char *text, const char *end)
{
    size_t size = (size_t)(end - text);
    size_t length = 1;
    while (length < size && text[length] != '"')
        length += text[length] == '\\' ? 2 : 1;
    return length < size ? length + 1 : size;
}

struct span span_take_value(struct span *span)
{
    span_skip_space(span);
    const char *start = span->at;
    size_t depth = 0;
    for (const char *at = start; at < span->end; at += *at == '"' ? string_length(at, span->end) : 1) {
        bool closes = *at == ']' || *at == '}';
        if (depth == 0 && (closes || *at == ',' || *at == ':')) {
            span->at = at;
            return (struct span){start, at};
        }
        depth += (size_t)(*at == '[' || *at == '{') - closes;
    }
    return (struct span){start, start};
}

/* Jansson's integers are signed, so the longest reach it as strings, and lose no digit. */
static struct span quote_long_integers(struct arena *arena, struct span span)
{
    size_t size = (size_t)(span.end - span.at);
    char *quoted = arena_alloc(arena, size + 2 * (size / DIGITS_OF_INT64_MAX) + 1, 1);
    char *out = quoted;
    for (const char *text = span.at; text < span.end;) {
        size_t length = *text == '"' ? string_length(text, span.end)
                                     : run_of(text, span.end, "0123456789+-.eE");
        size_t sign = *text == '-';
        bool is_long = length >= DIGITS_OF_INT64_MAX &&
                       sign + run_of(text + sign, span.end, "0123456789") == length;
        length += length == 0;
        out = mempcpy(out, "\"", is_long);
        out = mempcpy(out, text, length);
        out = mempcpy(out, "\"", is_long);
        text += length;
    }
    return (struct span){quoted, out};
}

/* Jansson would report a lack of memory as damage. */
static void *checked_malloc(size_t size)
{
    return memory_checked(malloc(size));
}

static json_t *parse(struct span span, json_error_t *fault)
{
    json_set_alloc_funcs(checked_malloc, free);
    return json_loadb(span.at, (size_t)(span.end - span.at),
                      JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, fault);
}

json_t *span_parse(struct span *span, json_error_t *fault)
{
    struct arena scratch = {0};
    struct span parsed = *span;
    json_t *value = parse(parsed, fault);
    if (!value && json_error_code(fault) == json_error_numeric_overflow) {
        parsed = quote_long_integers(&scratch, parsed);
        value = parse(parsed, fault);
    }
    /* What is left is the same with or without quotes, unless it is a second document. */
    size_t left = (size_t)(parsed.end - parsed.at) - (size_t)fault->position;
    if (left < (size_t)(span->end - span->at))
        span->at = span->end - left;
    arena_release(&scratch);
    return value;
}
