#include "pfcount/history/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "pfcount/result/case_map.h"

enum {
    SPIKE_SIGMAS = 5,
    JUMP_SIGMAS = 10,
    MOST_HALVINGS = 32,
    NEIGHBOURS = 3,
    /* Below this many, the jumps of a simulated count are more likely changes than noise. */
    FEWEST_FOR_SIMULATED_NOISE = 20,
};

static const double least_step = 0.005;
/* Of a normal distribution, in the median distance between two draws. */
static const double sigma_per_distance = 1.0483;

struct step_finder {
    double *values;
    size_t *points; /* For each value. */
    size_t count;
    double *spare;
    double sigma;
    bool *is_cut; /* Before each value. */
};

static int by_size(const void *left, const void *right)
{
    return ORDER_OF(*(const double *)left, *(const double *)right);
}

static double sorted_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_size);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double median_of(const struct step_finder *finder, struct span span)
{
    memcpy(finder->spare, finder->values + span.first, (span.end - span.first) * sizeof(double));
    return sorted_median(finder->spare, span.end - span.first);
}

static bool differ(double before, double after)
{
    return fabs(after - before) > least_step * fabs(before);
}

/* From the distances between neighbours, which a few steps do not move. */
static double noise_of(const struct step_finder *finder, const struct course *course)
{
    if (course->is_steady && finder->count < FEWEST_FOR_SIMULATED_NOISE)
        return 0;
    for (size_t i = 1; i < finder->count; i++)
        finder->spare[i - 1] = fabs(finder->values[i] - finder->values[i - 1]);
    double sigma = sigma_per_distance * sorted_median(finder->spare, finder->count - 1);
    if (course->is_steady)
        return sigma;
    /* A small count has few values to take, and a short course says little of its noise. */
    sigma = fmax(sigma, course->unit || course->is_metric ? 0 : 0.5);
    for (size_t i = 0; i < finder->count; i++)
        finder->spare[i] = course->points[finder->points[i]].noise;
    return fmax(sigma, sorted_median(finder->spare, finder->count)) *
           (1 + 10 / (double)finder->count);
}

/* A lone result far from both neighbours was disturbed. */
static void smooth_spikes(const struct step_finder *finder)
{
    double *values = finder->values;
    for (size_t i = 0; i + 1 < finder->count; i++) {
        size_t first = MAX(i, 1) - 1;
        double usual = median_of(finder, (struct span){first, first + 3});
        if (fabs(values[i] - usual) > SPIKE_SIGMAS * finder->sigma)
            values[i] = usual;
    }
}

/* Cuts where the means on the two sides differ most surely, if noise would hardly do that. */
static void halve(const struct step_finder *finder, struct span span, unsigned depth)
{
    const double *values = finder->values;
    double count = (double)(span.end - span.first);
    double total = 0;
    for (size_t i = span.first; i < span.end; i++)
        total += values[i] - values[span.first];
    double best = (sqrt(2 * log((double)finder->count)) + 2) * finder->sigma;
    size_t cut = 0;
    double left = 0;
    bool is_large = false;
    for (size_t i = span.first + 2; i + 2 <= span.end; i++) {
        double before = (double)(i - span.first);
        left += values[i - 1] - values[span.first];
        double rise = (total - left) / (count - before) - left / before;
        double strength = fabs(rise) / sqrt(1 / before + 1 / (count - before));
        if (strength > best) {
            best = strength;
            cut = i;
            is_large = fabs(rise) > least_step / 2 * fabs(values[span.first]);
        }
    }
    if (!is_large || depth == MOST_HALVINGS)
        return;
    finder->is_cut[cut] = true;
    halve(finder, (struct span){span.first, cut}, depth + 1);
    halve(finder, (struct span){cut, span.end}, depth + 1);
}

static struct span level_from(const struct step_finder *finder, size_t first)
{
    struct span span = {first, first + 1};
    while (span.end < finder->count && !finder->is_cut[span.end])
        span.end++;
    return span;
}

static void find_cuts(const struct step_finder *finder)
{
    const double *values = finder->values;
    for (size_t i = 1; i < finder->count; i++)
        finder->is_cut[i] = differ(values[i - 1], values[i]) &&
                            fabs(values[i] - values[i - 1]) > JUMP_SIGMAS * finder->sigma;
    for (struct span level = {0}; level.end < finder->count;) {
        level = level_from(finder, level.end);
        halve(finder, level, 0);
    }
}

static const char *remark_on(const struct step_finder *finder, const struct course *course,
                             struct span before, struct span after, double rise)
{
    if (after.first + 1 == finder->count && !course->is_steady)
        return "only the latest result shows it";
    before.first = MAX(before.first + NEIGHBOURS, before.end) - NEIGHBOURS;
    after.end = MIN(after.end, after.first + NEIGHBOURS);
    double local_rise = median_of(finder, after) - median_of(finder, before);
    return fabs(local_rise) < fabs(rise) / 2 ? "it came gradually, around here" : NULL;
}

static void add_steps(struct arena *arena, const struct step_finder *finder, struct course *course)
{
    struct span last = level_from(finder, 0);
    double before = median_of(finder, last);
    while (last.end < finder->count) {
        struct span level = level_from(finder, last.end);
        double after = median_of(finder, level);
        if (differ(before, after) && fabs(after - before) > finder->sigma) {
            *ARENA_PUSH(arena, course->steps, course->step_count) =
                (struct history_step){before, after, finder->points[level.first],
                                      remark_on(finder, course, last, level, after - before)};
            before = after;
        }
        last = level;
    }
}

bool steps_find(struct arena *arena, struct course *course)
{
    struct arena scratch = {0};
    size_t room = course->point_count;
    struct step_finder finder = {
        ARENA_NEW(&scratch, double, room), ARENA_NEW(&scratch, size_t, room),
        .spare = ARENA_NEW(&scratch, double, room), .is_cut = ARENA_NEW(&scratch, bool, room)};
    for (size_t i = 0; i < room; i++) {
        finder.points[finder.count] = i;
        finder.values[finder.count] = course->points[i].value;
        finder.count += !course->points[i].is_flawed;
    }
    bool has_enough = course->is_steady || finder.count >= FEWEST_VARYING_RESULTS;
    if (has_enough && finder.count > 1) {
        finder.sigma = noise_of(&finder, course);
        if (!course->is_steady)
            smooth_spikes(&finder);
        find_cuts(&finder);
        add_steps(arena, &finder, course);
    }
    arena_release(&scratch);
    return has_enough;
}
