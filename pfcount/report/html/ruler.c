#include "pfcount/report/html/ruler.h"

#include "base/text.h"

enum {
    USUAL_STEPS = 4,
    MOST_TICK_DECIMALS = 9,
};

void bounds_include(struct bounds *bounds, long double value)
{
    if (isfinite(value))
        *bounds = (struct bounds){fminl(bounds->low, value), fmaxl(bounds->high, value)};
}

static const char *choose_unit(struct arena *arena, const char *unit, long double size,
                               long double *divisor)
{
    static const char *const times[] = {"ns", "µs", "ms", "s"};
    static const char *const sizes[] = {"bytes", "KiB", "MiB", "GiB"};
    static const char *const counts[] = {NULL, "thousands", "millions", "billions"};
    bool is_time = text_equal(unit, times[0]);
    bool is_size = text_equal(unit, sizes[0]);
    size_t power = 0;
    for (*divisor = 1; power + 1 < COUNT_OF(counts) && size >= (is_time ? 1000 : 10000) * *divisor;
         power++)
        *divisor *= is_size ? 1024 : 1000;
    if (is_time || is_size)
        return is_time ? times[power] : sizes[power];
    if (power == 0 || !unit)
        return power == 0 ? unit : counts[power];
    return arena_printf(arena, "%s of %s", counts[power], unit);
}

static long double round_step(long double least)
{
    long double power = powl(10, floorl(log10l(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

struct ruler ruler_fit(struct arena *arena, struct bounds bounds, const char *what,
                       const char *unit, bool is_whole)
{
    struct ruler ruler = {0};
    if (bounds.low > bounds.high)
        bounds = (struct bounds){0, 1};
    long double size = fmaxl(fabsl(bounds.low), fabsl(bounds.high));
    /* A chart must not make much of a difference that is next to nothing. */
    long double lack = (size > 0 ? size / 100 : 1) - (bounds.high - bounds.low);
    if (lack > 0)
        bounds = (struct bounds){bounds.low - (size > 0 ? lack / 2 : 0),
                                 bounds.high + (size > 0 ? lack / 2 : lack)};
    unit = choose_unit(arena, unit, size, &ruler.divisor);
    ruler.title = unit ? arena_printf(arena, "%s (%s)", what, unit) : what;
    long double step = round_step((bounds.high - bounds.low) / USUAL_STEPS / ruler.divisor);
    step = is_whole && ruler.divisor == 1 ? fmaxl(step, 1) : step;
    ruler.decimals = (int)fminl(fmaxl(0, -floorl(log10l(step) + 1e-9L)), MOST_TICK_DECIMALS);
    ruler.step = step * ruler.divisor;
    ruler.low = floorl(bounds.low / ruler.step + 1e-9L) * ruler.step;
    ruler.steps = (size_t)fminl(fmaxl(1, ceill((bounds.high - ruler.low) / ruler.step - 1e-9L)),
                                2 * USUAL_STEPS);
    return ruler;
}

double ruler_percent(const struct ruler *ruler, long double value)
{
    long double share = (value - ruler->low) / (ruler->step * (long double)ruler->steps);
    return (double)(100 * fminl(fmaxl(share, 0), 1));
}

long double ruler_tick(const struct ruler *ruler, size_t index)
{
    long double tick = ruler->low + (long double)index * ruler->step;
    return fabsl(tick) < ruler->step / 2 ? 0 : tick;
}

const char *ruler_label(struct arena *arena, const struct ruler *ruler, size_t index)
{
    long double tick = ruler_tick(ruler, index) / ruler->divisor;
    return fabsl(tick) < 1e9L ? arena_printf(arena, "%.*Lf", ruler->decimals, tick)
                              : arena_printf(arena, "%.3Lg", tick);
}
