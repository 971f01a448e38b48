#include "pfcount/saved/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "libevents/modifiers.h"

enum {
    SAFE_DIGITS = 19, /* So many always fit 64 bits. */
    MOST_DIGITS = 100,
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

static bool is_absent(const struct node *value)
{
    return !value || value->kind == NODE_NULL;
}

const char *reader_item_text(struct reader *reader, const struct node *item, const char *key)
{
    if (node_is(item, NODE_TEXT))
        return arena_strdup(reader->arena, item->text);
    reader_fail(reader, "\"%s\" %s", key, item ? "is not text" : "is missing");
    return "";
}

const char *reader_needed_text(struct reader *reader, const struct node *object, const char *key)
{
    return reader_item_text(reader, node_get(object, key), key);
}

const char *reader_glance(struct reader *reader, const struct node *object, const char *key)
{
    const struct node *value = node_get(object, key);
    if (!is_absent(value) && !node_is(value, NODE_TEXT))
        reader_fail(reader, "\"%s\" is not text", key);
    return node_is(value, NODE_TEXT) ? value->text : NULL;
}

const char *reader_text(struct reader *reader, const struct node *object, const char *key)
{
    return text_copy(reader->arena, reader_glance(reader, object, key));
}

unsigned reader_choice(struct reader *reader, const struct node *object, const char *key,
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

unsigned reader_levels(struct reader *reader, const struct node *object)
{
    const char *letters = reader_glance(reader, object, "levels");
    struct modifiers modifiers = {0};
    if (letters && !modifiers_parse(letters, &modifiers))
        reader_fail(reader, "\"levels\" is '%s', which is unknown", letters);
    return modifiers.levels;
}

/* NAN unless it is one. A long double holds any count; a double would round it. */
static long double integer_in(const char *text)
{
    const char *digits = text + (*text == '-');
    uint64_t value = 0;
    size_t length = 0;
    for (; digits[length] >= '0' && digits[length] <= '9'; length++)
        value = 10 * value + (uint64_t)(digits[length] - '0');
    if (length == 0 || length > MOST_DIGITS || digits[length])
        return NAN;
    return length <= SAFE_DIGITS && digits == text ? (long double)value : strtold(text, NULL) + 0;
}

long double reader_item_number(struct reader *reader, const struct node *item, const char *key)
{
    if (node_is(item, NODE_NUMBER) || node_is(item, NODE_TEXT)) {
        long double number = integer_in(item->text);
        if (isnan(number) && item->kind == NODE_NUMBER && strpbrk(item->text, ".eE"))
            number = strtod(item->text, NULL);
        if (isfinite(number))
            return number;
    }
    if (!is_absent(item))
        reader_fail(reader, "\"%s\" is not a number", key);
    return NAN;
}

long double reader_number(struct reader *reader, const struct node *object, const char *key)
{
    return reader_item_number(reader, node_get(object, key), key);
}

int64_t reader_whole(struct reader *reader, const struct node *object, const char *key,
                     int64_t most, int64_t fallback)
{
    long double number = reader_number(reader, object, key);
    if (number >= 0 && number <= (long double)most && number == floorl(number))
        return (int64_t)number;
    if (!isnan(number))
        reader_fail(reader, "\"%s\" is %Lg, which is out of range", key, number);
    return fallback;
}

bool reader_flag(const struct node *object, const char *key)
{
    return node_is(node_get(object, key), NODE_TRUE);
}

const struct node *reader_list(struct reader *reader, const struct node *object, const char *key)
{
    const struct node *value = node_get(object, key);
    if (!is_absent(value) && !node_is(value, NODE_LIST))
        reader_fail(reader, "\"%s\" is not a list", key);
    return node_is(value, NODE_LIST) ? value : NULL;
}

struct pairs reader_pairs(struct reader *reader, const struct node *object, const char *key)
{
    const struct node *holder = node_get(object, key);
    struct pairs pairs = {0};
    if (!is_absent(holder) && !node_is(holder, NODE_OBJECT))
        reader_fail(reader, "\"%s\" is not an object", key);
    const struct node *member = NULL;
    for (size_t i = 0; node_is(holder, NODE_OBJECT) && i < node_count(holder); i++) {
        member = node_next(holder, member);
        pairs_add(reader->arena, &pairs, arena_strdup(reader->arena, member->key),
                  reader_item_text(reader, member, key));
    }
    return pairs;
}
