#include "pfcount/request/parameters.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/limits.h"
#include "pfcount/request/values.h"

enum {
    MOST_DIGITS = 18 /* Which a long double holds exactly. */
};

struct decimal {
    long double value;
    int digits, decimals;
    bool is_padded;
};

/* Gives what follows the number, or NULL if there is none. */
static const char *read_decimal(const char *text, struct decimal *number)
{
    text += strspn(text, " ");
    const char *digits = text + (*text == '-');
    const char *end = digits + strspn(digits, "0123456789");
    if (end == digits)
        return NULL;
    *number = (struct decimal){.digits = (int)(end - digits),
                               .is_padded = digits[0] == '0' && end - digits > 1};
    if (end[0] == '.' && isdigit((unsigned char)end[1]))
        number->decimals = (int)strspn(end + 1, "0123456789");
    end += number->decimals + (number->decimals > 0);
    struct arena scratch = {0};
    number->value = strtold(arena_strndup(&scratch, text, (size_t)(end - text)), NULL);
    arena_release(&scratch);
    return end + strspn(end, " ");
}

static bool refuse_size(struct error *error)
{
    error_set(error, "it has more values than the limit of %d", MAX_CASES);
    return error_remedy(error, "give the range a step, as in 0..1000000:1000");
}

/* `rest` follows the two dots. Steps are taken in whole units of the last decimal. */
static bool add_range(struct arena *arena, struct strings *values, struct decimal first,
                      const char *rest, struct error *error)
{
    struct decimal last = {0};
    struct decimal step = {.value = 1};
    rest = read_decimal(rest, &last);
    if (rest && *rest == ':')
        rest = read_decimal(rest + 1, &step);
    int decimals = MAX(first.decimals, MAX(last.decimals, step.decimals));
    if (!rest || *rest || step.value == 0 || (step.value < 0 && last.value > first.value) ||
        MAX(first.digits, MAX(last.digits, step.digits)) + decimals > MOST_DIGITS) {
        error_set(error,
                  "a range is FIRST..LAST[:STEP], in up to %d digits, and its step leads "
                  "to its end",
                  MOST_DIGITS);
        return error_remedy(error, "write it like 1..9, 0..1:0.25 or 64..8:8");
    }
    long double unit = strtold(arena_printf(arena, "1e%d", decimals), NULL);
    long double from = roundl(first.value * unit);
    long double span = roundl(last.value * unit) - from;
    long double stride = copysignl(roundl(step.value * unit), span);
    if (span / stride + (long double)values->count >= MAX_CASES)
        return refuse_size(error);
    int width = first.is_padded ? first.digits + decimals + (decimals > 0) : 0;
    for (size_t i = 0; i <= (size_t)(span / stride); i++)
        strings_printf(arena, values, "%0*.*Lf", width, decimals,
                       (from + (long double)i * stride) / unit);
    return true;
}

static bool add_item(struct arena *arena, struct strings *values, const char *item,
                     struct error *error)
{
    struct decimal first;
    const char *rest = read_decimal(item, &first);
    if (rest && strncmp(rest, "..", 2) == 0)
        return add_range(arena, values, first, rest + 2, error) ||
               error_context(error, "'%s'", item);
    strings_add(arena, values, item);
    return values->count <= MAX_CASES || refuse_size(error);
}

/* Space after a comma is layout. */
static bool add_items(struct arena *arena, struct strings *values, const char *text,
                      struct error *error)
{
    char *item = arena_strdup(arena, text);
    for (char *end = item;; text++) {
        if (text[0] == '\\' && (text[1] == ',' || (text[1] == ' ' && end == item))) {
            *end++ = *++text;
        } else if (*text && *text != ',') {
            *end++ = *text;
        } else {
            *end++ = '\0';
            if (!add_item(arena, values, item, error))
                return false;
            if (!*text)
                return true;
            item = end;
            text += strspn(text + 1, " \t");
        }
    }
}

bool parameters_add(struct arena *arena, struct parameters *parameters, const char *text,
                    struct error *error)
{
    struct pair pair;
    if (!value_pair(arena, text, "level=1,6,9 or threads=1..8", &pair, error))
        return false;
    for (size_t i = 0; i < parameters->count; i++)
        if (strcmp(parameters->items[i].name, pair.key) == 0)
            return error_set(error, "%s is given twice", pair.key);
    if (parameters->count == MAX_PARAMETERS)
        return error_set(error, "there are more than the limit of %d", MAX_PARAMETERS);
    if (!pair.value[0])
        return error_set(error, "%s has no values", pair.key);
    struct parameter *parameter = ARENA_PUSH(arena, parameters->items, parameters->count);
    parameter->name = pair.key;
    return add_items(arena, &parameter->values, pair.value, error);
}
