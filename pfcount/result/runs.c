#include "pfcount/result/runs.h"

#include <math.h>
#include <stdlib.h>

enum {
    FEWEST_RUNS_FOR_OUTLIERS = 5,
    OUTLIER_SIGMAS = 10,
    /* Steady counts have no deviation to speak of, so an outlier must also be this far out. */
    OUTLIER_PERCENT = 5,
    OUTLIER_EVENTS = 3,
};

/* The standard deviation of a normal distribution, in median absolute deviations. */
static const long double sigma_per_mad = 1.4826L;

static int by_value(const void *left, const void *right)
{
    long double a = *(const long double *)left;
    long double b = *(const long double *)right;
    return (a > b) - (a < b);
}

static long double sort_for_median(long double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    long double lower = values[(count - 1) / 2];
    return lower + (values[count / 2] - lower) / 2;
}

static size_t copy_values(const struct row *row, long double *values)
{
    size_t count = 0;
    for (size_t i = 0; i < row->run_count; i++)
        if (!isnan(row->runs[i]))
            values[count++] = row->runs[i];
    return count;
}

size_t runs_with_value(const struct row *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->run_count; i++)
        count += isnan(row->runs[i]) ? 0 : 1;
    return count;
}

struct sample runs_sample(const struct row *row)
{
    return (struct sample){row->stddev, runs_with_value(row)};
}

/* Sums offsets from the minimum, so that equal runs give exactly their value and no deviation. */
static void summarise_values(struct row *row, long double *values, size_t count)
{
    row->median = sort_for_median(values, count);
    row->min = values[0];
    row->max = values[count - 1];
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] - row->min;
    long double offset = sum / (long double)count;
    long double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - row->min - offset) * (values[i] - row->min - offset);
    row->value = row->min + offset;
    row->stddev = count > 1 ? sqrtl(squares / (long double)(count - 1)) : NAN;
}

void runs_summarise(struct row *row)
{
    row->stddev = NAN;
    row->value = row->min = row->median = row->max = row->run_count == 1 ? row->runs[0] : NAN;
    if (row->run_count <= 1)
        return;
    struct arena scratch = {0};
    long double *values = ARENA_NEW(&scratch, long double, row->run_count);
    size_t count = copy_values(row, values);
    if (count > 0)
        summarise_values(row, values, count);
    arena_release(&scratch);
}

long double runs_noise(const struct row *row)
{
    long double noise = sample_error(runs_sample(row)) / fabsl(row->value);
    return isfinite(noise) ? noise : 0;
}

/* How far from the median an outlier lies. */
static long double outlier_distance(const struct row *row)
{
    struct arena scratch = {0};
    long double *deviations = ARENA_NEW(&scratch, long double, row->run_count);
    size_t count = copy_values(row, deviations);
    for (size_t i = 0; i < count; i++)
        deviations[i] = fabsl(deviations[i] - row->median);
    long double sigma = sigma_per_mad * sort_for_median(deviations, count);
    arena_release(&scratch);
    long double least =
        fmaxl(fabsl(row->median) * OUTLIER_PERCENT / 100, row->measure->unit ? 0 : OUTLIER_EVENTS);
    return fmaxl(OUTLIER_SIGMAS * sigma, least);
}

void runs_warn_of_outliers(const struct row *row, const struct result *result)
{
    struct notes *notes = result->notes;
    if (runs_with_value(row) < FEWEST_RUNS_FOR_OUTLIERS)
        return;
    long double distance = outlier_distance(row);
    size_t count = 0;
    for (size_t i = 0; i < row->run_count; i++)
        count += fabsl(row->runs[i] - row->median) > distance;
    if (count == 0)
        return;
    if (point_has(&row->point, PLACE_AXES)) {
        notes_add(notes, "%s has outliers among its runs in some places", row->measure->label);
        return;
    }
    const char *whose = result->case_count > 1
                            ? arena_printf(notes->arena, " of %s",
                                           result_case_words(notes->arena, result, row_case(row)))
                            : "";
    bool first_alone = count == 1 && fabsl(row->runs[0] - row->median) > distance;
    notes_add(notes, "%s%s has %s in %zu of %zu runs; %s", row->measure->label, whose,
              count == 1 ? "an outlier" : "outliers", count, row->run_count,
              first_alone ? "it is the first run, which --warmup would leave out"
                          : "the median is safer than the mean, and a quieter machine may help");
}
