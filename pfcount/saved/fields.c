#include "pfcount/saved/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "libevents/modifiers.h"

enum {
    MOST_DIGITS = 100
};

void reader_fail(struct reader *reader, const char *format, ...)
{
    if (reader->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    error_set(reader->error, "%s", arena_vprintf(reader->arena, format, arguments));
    va_end(arguments);
    reader->failed = true;
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

const char *reader_item_text(struct reader *reader, const json_t *item, const char *key)
{
    if (json_is_string(item))
        return arena_strdup(reader->arena, json_string_value(item));
    reader_fail(reader, "\"%s\" %s", key, item ? "is not text" : "is missing");
    return "";
}

const char *reader_needed_text(struct reader *reader, const json_t *object, const char *key)
{
    return reader_item_text(reader, json_object_get(object, key), key);
}

const char *reader_glance(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!is_absent(value) && !json_is_string(value))
        reader_fail(reader, "\"%s\" is not text", key);
    return json_string_value(value);
}

const char *reader_text(struct reader *reader, const json_t *object, const char *key)
{
    return text_copy(reader->arena, reader_glance(reader, object, key));
}

unsigned reader_choice(struct reader *reader, const json_t *object, const char *key,
                       const char *const *names, unsigned count, unsigned fallback)
{
    const char *text = reader_glance(reader, object, key);
    for (unsigned i = 0; text && i < count; i++)
        if (text_same(text, names[i]))
            return i;
    if (text)
        reader_fail(reader, "\"%s\" is '%s', which is unknown", key, text);
    return fallback;
}

unsigned reader_levels(struct reader *reader, const json_t *object)
{
    const char *letters = reader_glance(reader, object, "levels");
    struct modifiers modifiers = {0};
    if (letters && !modifiers_parse(letters, &modifiers))
        reader_fail(reader, "\"levels\" is '%s', which is unknown", letters);
    return modifiers.levels;
}

static bool is_quoted_integer(const char *text)
{
    size_t digits = text ? strspn(text += *text == '-', "0123456789") : 0;
    return digits > 0 && digits <= MOST_DIGITS && !text[digits];
}

long double reader_item_number(struct reader *reader, const json_t *item, const char *key)
{
    if (json_is_integer(item))
        return (long double)json_integer_value(item);
    if (json_is_real(item))
        return json_real_value(item);
    if (is_quoted_integer(json_string_value(item)))
        return strtold(json_string_value(item), NULL);
    if (!is_absent(item))
        reader_fail(reader, "\"%s\" is not a number", key);
    return NAN;
}

long double reader_number(struct reader *reader, const json_t *object, const char *key)
{
    return reader_item_number(reader, json_object_get(object, key), key);
}

int64_t reader_whole(struct reader *reader, const json_t *object, const char *key, int64_t most,
                     int64_t fallback)
{
    long double number = reader_number(reader, object, key);
    if (number >= 0 && number <= (long double)most && number == floorl(number))
        return (int64_t)number;
    if (!isnan(number))
        reader_fail(reader, "\"%s\" is %Lg, which is out of range", key, number);
    return fallback;
}

bool reader_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

const json_t *reader_list(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!is_absent(value) && !json_is_array(value))
        reader_fail(reader, "\"%s\" is not a list", key);
    return json_is_array(value) ? value : NULL;
}
