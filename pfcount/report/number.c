#include "pfcount/report/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
    SIGNIFICANT_DIGITS = 5,
    MOST_DECIMALS = 12,
    MOST_PERCENT_DECIMALS = 6,
};

static const long double two_to_the_64 = 0x1p64L;
/* From here up a double holds no fraction. */
static const long double two_to_the_52 = 0x1p52L;
/* No sum of counts comes near this, so only a metric needs an exponent. */
static const long double huge_number = 1e30L;

static bool is_count(long double value)
{
    return value >= 0 && value < two_to_the_64 && (long double)(uint64_t)value == value;
}

static void write_double(FILE *out, double value)
{
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    fputs(text, out);
}

void number_write(FILE *out, long double value, const char *null_text)
{
    if (!isfinite((double)value))
        fputs(null_text, out);
    else if (is_count(value))
        fprintf(out, "%" PRIu64, (uint64_t)value);
    else if (fabsl(value) >= two_to_the_52 && fabsl(value) < huge_number)
        fprintf(out, "%.0Lf", value);
    else
        write_double(out, (double)value);
}

/* The decimals that show `digits` significant ones, up to `most`. */
static int decimals_for(long double value, int digits, int most)
{
    long double bound = 1;
    for (int i = 1; i < digits; i++)
        bound *= 10;
    int decimals = 0;
    for (; fabsl(value) < bound && decimals < most; decimals++)
        value *= 10;
    return decimals;
}

static char *without_trailing_zeros(char *text)
{
    if (!strchr(text, '.'))
        return text;
    char *last = text + strlen(text) - 1;
    while (*last == '0')
        *last-- = '\0';
    if (*last == '.')
        *last = '\0';
    return text;
}

static char *decimal_text(struct arena *arena, long double value)
{
    if (is_count(value))
        return arena_printf(arena, "%" PRIu64, (uint64_t)value);
    int decimals = decimals_for(value, SIGNIFICANT_DIGITS, MOST_DECIMALS);
    if (decimals == MOST_DECIMALS || fabsl(value) >= huge_number)
        return arena_printf(arena, "%.*Le", SIGNIFICANT_DIGITS - 1, value);
    return without_trailing_zeros(arena_printf(arena, "%.*Lf", decimals, value));
}

static const char *grouped(struct arena *arena, const char *plain, char separator, char point)
{
    char *text = arena_alloc(arena, strlen(plain) + 1, 2);
    char *end = text;
    if (*plain == '-')
        *end++ = *plain++;
    for (size_t left = strspn(plain, "0123456789"); left-- > 0;) {
        *end++ = *plain++;
        if (left > 0 && left % 3 == 0)
            *end++ = separator;
    }
    memcpy(end, plain, strlen(plain) + 1);
    if (*end == '.')
        *end = point;
    return text;
}

const char *number_text(struct arena *arena, long double value, enum counter_format format)
{
    if (!isfinite(value))
        return "n/a";
    if (format == COUNTER_HEX && is_count(value))
        return arena_printf(arena, "0x%016" PRIx64, (uint64_t)value);
    const char *plain = decimal_text(arena, value);
    if (format == COUNTER_US)
        return grouped(arena, plain, ',', '.');
    return format == COUNTER_EU ? grouped(arena, plain, '.', ',') : plain;
}

const char *number_decimal(struct arena *arena, long double value, enum counter_format format)
{
    return number_text(arena, value, format == COUNTER_HEX ? COUNTER_PLAIN : format);
}

/* One decimal, or as many more as keep a small share from reading as none. */
const char *number_percent(struct arena *arena, long double fraction)
{
    if (isnan(fraction))
        return "n/a";
    long double percent = 100 * fraction;
    int decimals = percent == 0 ? 1 : decimals_for(percent, 2, MOST_PERCENT_DECIMALS);
    return arena_printf(arena, "%.*Lf%%", decimals > 1 ? decimals : 1, percent);
}

const char *number_change(struct arena *arena, long double fraction)
{
    return arena_printf(arena, "%s%s", fraction > 0 ? "+" : "", number_percent(arena, fraction));
}

/* Rounding must not make a fourth digit, as 999.7 would. */
static const char *in_steps(struct arena *arena, long double value, long double step,
                            const char *const *units)
{
    const char *const *unit = units;
    for (; fabsl(value) >= 999.5L && unit[1]; unit++)
        value /= step;
    int decimals =
        unit == units && value == roundl(value) ? 0 : decimals_for(value * 1.0005L, 3, 2);
    return arena_printf(arena, "%.*Lf%s", decimals, value, *unit);
}

const char *number_duration(struct arena *arena, long double nanoseconds)
{
    static const char *const units[] = {" ns", " us", " ms", " s", NULL};
    return in_steps(arena, roundl(nanoseconds), 1000, units);
}

const char *number_readable(struct arena *arena, long double value, const char *unit)
{
    static const char *const of_bytes[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", NULL};
    static const char *const plain[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    if (!isfinite(value))
        return "n/a";
    if (text_equal(unit, "ns"))
        return number_duration(arena, value);
    if (text_equal(unit, "bytes"))
        return in_steps(arena, value, 1024, of_bytes);
    if ((value != 0 && fabsl(value) < 1) || fabsl(value) > 1e20L)
        return arena_printf(arena, "%.3Lg", value);
    return in_steps(arena, value, 1000, plain);
}
