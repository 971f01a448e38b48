#include "pfcount/saved/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIGITS_OF_INT64_MAX = 19,
    MOST_DIGITS = 100
};

static const char decimal_digits[] = "0123456789";
static const char white_space[] = " \t\r\n";
static const char save_as_json[] = "save it with --format json -o FILE";

static size_t span(const char *text, const char *end, const char *accepted)
{
    const char *next = text;
    while (next < end && *next && strchr(accepted, *next))
        next++;
    return (size_t)(next - text);
}

static size_t string_length(const char *text, const char *end)
{
    size_t size = (size_t)(end - text);
    size_t length = 1;
    while (length < size && text[length] != '"')
        length += text[length] == '\\' ? 2 : 1;
    return length < size ? length + 1 : size;
}

/* Jansson's integers are signed, so the longest reach it as strings, and lose no digit. */
static char *quote_long_integers(struct arena *arena, const char *text, size_t *size)
{
    char *quoted = arena_alloc(arena, *size + 2 * (*size / DIGITS_OF_INT64_MAX) + 1, 1);
    char *out = quoted;
    for (const char *end = text + *size; text < end;) {
        size_t length =
            *text == '"' ? string_length(text, end) : span(text, end, "0123456789+-.eE");
        size_t sign = *text == '-';
        bool is_long = length >= DIGITS_OF_INT64_MAX &&
                       sign + span(text + sign, end, decimal_digits) == length;
        length += length == 0;
        out = mempcpy(out, "\"", is_long);
        out = mempcpy(out, text, length);
        out = mempcpy(out, "\"", is_long);
        text += length;
    }
    *size = (size_t)(out - quoted);
    return quoted;
}

static bool holds(const char *text, size_t size, const char *part)
{
    return memmem(text, size, part, strlen(part)) != NULL;
}

/* For a text that does not begin as JSON, or that has more after its first value. */
static void explain_other_text(const char *text, size_t size, struct error *error)
{
    if (size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memchr(text, '\0', 2))) {
        error_set(error, "it is UTF-16 or binary, not JSON");
        error_remedy(error, "convert it to UTF-8");
    } else if (holds(text, size, "\"version\"") && holds(text, size, "\"results\"")) {
        error_set(error, "other text comes before the JSON, perhaps the command's own output");
        error_remedy(error, "delete that text, or %s", save_as_json);
    } else {
        bool is_csv = holds(text, size, "event,value,") || holds(text, size, "event;value;");
        error_set(error, is_csv ? "it is CSV, not JSON" : "it is not JSON");
        error_remedy(error, save_as_json);
    }
}

static void explain_damage(const json_error_t *fault, size_t size, struct error *error)
{
    if (json_error_code(fault) == json_error_premature_end_of_input ||
        (size_t)fault->position >= size) {
        error_set(error, "it is cut short at line %d", fault->line);
        error_remedy(error, "check that the run finished, and that the disk was not full");
    } else {
        error_set(error, "it is damaged at line %d, column %d: %s", fault->line, fault->column,
                  fault->text);
    }
}

static void explain_surplus(const json_t *first, const char *rest, const char *end,
                            struct error *error)
{
    if (json_object_get(first, "event")) {
        error_set(error, "it is JSON Lines, not one JSON document");
        error_remedy(error, save_as_json);
    } else if (!json_object_get(first, "results")) {
        error_set(error, "other JSON comes first, perhaps the command's own output");
        error_remedy(error, "delete that text, or %s", save_as_json);
    } else if (holds(rest, (size_t)(end - rest), "\"results\"")) {
        error_set(error, "it holds several results, as --append leaves them");
        error_remedy(error, "give each a file of its own; jq -s '.[-1]' picks the last");
    } else {
        error_set(error, "other text follows the JSON");
        error_remedy(error, "delete that text, or %s", save_as_json);
    }
}

static json_t *load_whole(struct arena *scratch, const char *text, size_t size, struct error *error)
{
    json_error_t fault;
    json_t *root = json_loadb(text, size, JSON_DISABLE_EOF_CHECK, &fault);
    if (!root && json_error_code(&fault) == json_error_numeric_overflow) {
        text = quote_long_integers(scratch, text, &size);
        root = json_loadb(text, size, JSON_DISABLE_EOF_CHECK, &fault);
    }
    if (!root) {
        explain_damage(&fault, size, error);
        return NULL;
    }
    const char *rest = text + fault.position;
    if (rest + span(rest, text + size, white_space) == text + size &&
        !json_object_get(root, "event"))
        return root;
    explain_surplus(root, rest, text + size, error);
    json_decref(root);
    return NULL;
}

json_t *document_load(const char *text, size_t size, struct error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        text += 3;
        size -= 3;
    }
    size_t start = span(text, text + size, white_space);
    if (start == size) {
        error_set(error, "it is empty");
        error_remedy(error, "check that the run finished, and that the disk was not full");
        return NULL;
    }
    if (text[start] != '{' || (size > 1 && text[1] == '\0')) {
        explain_other_text(text, size, error);
        return NULL;
    }
    struct arena scratch = {0};
    json_t *root = load_whole(&scratch, text, size, error);
    arena_release(&scratch);
    return root;
}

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

const char *reader_text(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return is_absent(value) ? NULL : reader_item_text(reader, value, key);
}

static bool is_quoted_integer(const char *text)
{
    size_t digits = text ? strspn(text += *text == '-', decimal_digits) : 0;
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
