#include <math.h>
#include <stdlib.h>

#include "pfcount/result/standing.h"
#include "pfcount/result/welch.h"
#include "test/unit/results.h"

static struct bench *sample_of(const char *event, const uint64_t *values, size_t count)
{
    struct bench *bench = bench_new(event);
    for (size_t i = 0; i < count; i++) {
        bench_read(bench, 0, NO_PLACE, (struct count){values[i]});
        bench_run(bench, 0);
    }
    bench_finish(bench);
    return bench;
}

static const struct comparison *compared(struct bench *baseline, struct bench *bench)
{
    bench_judge(bench, baseline);
    ck_assert_uint_eq(bench->result.comparison_count, 1);
    return bench->result.comparisons;
}

static const struct comparison *single_runs(enum steadiness steadiness, uint64_t before,
                                            uint64_t after)
{
    struct bench *baseline = sample_of("hits", &before, 1);
    struct bench *bench = sample_of("hits", &after, 1);
    bench_measure(baseline, 0)->steadiness = bench_measure(bench, 0)->steadiness = steadiness;
    return compared(baseline, bench);
}

/* The 0.975 column of any table of Student's t. */
UNIT_TEST(t_agrees_with_published_tables)
{
    static const double table[][2] = {
        {1, 12.706}, {2, 4.303},  {3, 3.182},  {4, 2.776},   {5, 2.571},   {6, 2.447},
        {7, 2.365},  {8, 2.306},  {9, 2.262},  {10, 2.228},  {15, 2.131},  {20, 2.086},
        {30, 2.042}, {40, 2.021}, {60, 2.000}, {100, 1.984}, {120, 1.980}, {2e6, 1.960},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        ck_assert_double_eq_tol(student_t(table[i][0], USUAL_TAILS), table[i][1], 0.0005);
}

UNIT_TEST(t_agrees_with_its_closed_forms)
{
    ck_assert_double_eq_tol(student_t(1, USUAL_TAILS), tan(0.475 * M_PI), 1e-9);
    ck_assert_double_eq_tol(student_t(2, USUAL_TAILS), 0.95 * sqrt(2 / (1 - 0.95 * 0.95)), 1e-9);
}

/*
 * Student's sleep data (1908), in tenths of an hour and raised by 100. R's t.test(extra ~ group)
 * gives 17.776 degrees of freedom and a difference from -0.2054832 to 3.3654832 hours.
 */
UNIT_TEST(the_interval_is_welchs)
{
    const struct comparison *comparison = compared(
        sample_of("cycles", (uint64_t[]){107, 84, 98, 88, 99, 134, 137, 108, 100, 120}, 10),
        sample_of("cycles", (uint64_t[]){119, 108, 111, 101, 99, 144, 155, 116, 146, 134}, 10));
    assert_near(comparison->change * 107.5, 15.8, 1e-9);
    assert_near(comparison->low * 107.5, -2.054832, 1e-6);
    assert_near(comparison->high * 107.5, 33.654832, 1e-6);
    ck_assert_int_eq(comparison->verdict, VERDICT_SAME);
}

UNIT_TEST(one_run_is_held_against_a_prediction_interval)
{
    const struct comparison *comparison =
        compared(sample_of("cycles", (uint64_t[]){99, 100, 101}, 3),
                 sample_of("cycles", (uint64_t[]){90}, 1));
    assert_near(comparison->high * 100, -10 + 4.303 * sqrt(1 + 1.0 / 3), 0.001);
    ck_assert_int_eq(comparison->verdict, VERDICT_LOWER);
}

UNIT_TEST(single_runs_settle_steady_counts_only)
{
    ck_assert_int_eq(single_runs(STEADY_USUALLY, 100, 101)->verdict, VERDICT_HIGHER);
    const struct comparison *comparison = single_runs(STEADY_NOT, 100, 28900);
    ck_assert_ldouble_eq(comparison->change, 288);
    ck_assert(isnan(comparison->low) && isnan(comparison->high));
    ck_assert_int_eq(comparison->verdict, VERDICT_UNKNOWN);
}

UNIT_TEST(no_interval_says_that_a_count_fell_by_more_than_all_of_it)
{
    unsigned seed = 1;
    for (int trial = 0; trial < 500; trial++) {
        uint64_t runs[6];
        for (size_t i = 0; i < COUNT_OF(runs); i++)
            runs[i] = 1 + (uint64_t)rand_r(&seed) % (1U << rand_r(&seed) % 16);
        const struct comparison *comparison =
            compared(sample_of("cycles", runs, 3), sample_of("cycles", runs + 3, 3));
        ck_assert(comparison->low >= -1 && comparison->low <= comparison->change);
        ck_assert(comparison->verdict != VERDICT_SAME || comparison->low <= 0);
        arena_release(arena);
    }
}

UNIT_TEST(single_runs_allow_for_a_few_page_faults)
{
    ck_assert_int_eq(single_runs(STEADY_ROUGHLY, 100, 109)->verdict, VERDICT_SAME);
    ck_assert_int_eq(single_runs(STEADY_ROUGHLY, 100, 111)->verdict, VERDICT_HIGHER);
}

UNIT_TEST(a_baseline_of_zero)
{
    ck_assert_ldouble_eq(single_runs(STEADY_ROUGHLY, 0, 0)->change, 0);
    ck_assert_int_eq(single_runs(STEADY_ROUGHLY, 0, 0)->verdict, VERDICT_SAME);
    ck_assert_int_eq(single_runs(STEADY_ROUGHLY, 0, 1)->verdict, VERDICT_HIGHER);
}

static struct bench *steady_pair(uint64_t a, uint64_t b)
{
    struct bench *bench = bench_new("a,b");
    bench_read(bench, 0, NO_PLACE, (struct count){a});
    bench_read(bench, 1, NO_PLACE, (struct count){b});
    bench_measure(bench, 0)->steadiness = bench_measure(bench, 1)->steadiness = STEADY_ALWAYS;
    bench_finish(bench);
    return bench;
}

UNIT_TEST(a_gated_case_rises_by_what_was_judged_in_either_order)
{
    for (int is_first = 0; is_first < 2; is_first++) {
        struct result *result = &(is_first ? steady_pair(101, 300) : steady_pair(300, 101))->result;
        struct increase_limit limit = {.name = is_first ? "a" : "b", .percent = 5};
        judge(result, &steady_pair(100, 100)->result, (struct gate_rules){{&limit, 1}}, &error);
        standings_find(result, &(struct case_verdict){.standing = STANDING_COUNTED});
        ck_assert_int_eq(result->verdicts->standing, STANDING_PASSED);
        assert_near(result->verdicts->rise, 0.01, 1e-9);
    }
}

UNIT_TEST(a_failed_gate_names_the_filter_of_its_event)
{
    struct bench *baseline = steady_pair(100, 100);
    struct bench *bench = steady_pair(100, 150);
    bench_measure(bench, 1)->filter = bench_measure(baseline, 1)->filter = "fd == 1";
    judge(&bench->result, &baseline->result,
          (struct gate_rules){{&(struct increase_limit){.percent = 5}, 1}}, &error);
    assert_contains(error.cause, "fd == 1");
}

UNIT_TEST(a_comparison_by_program_says_that_it_drops_trimmed_intervals)
{
    struct bench *bench = steady_pair(1, 1);
    bench->result.rows.items->point.at[AXIS_TASK] =
        atlas_add_task(bench->result.atlas, "sort", 7, 7);
    bench->result.has_trimmed_intervals = true;
    bench_judge(bench, steady_pair(1, 1));
    assert_contains(bench_notes(bench), "the sums leave out the intervals");
}

static struct bench *noise(unsigned short seed[3], double stddev, size_t count)
{
    uint64_t values[20];
    for (size_t i = 0; i < count; i++) {
        double radius = sqrt(-2 * log(1 - erand48(seed)));
        values[i] = (uint64_t)(1e9 + stddev * radius * cos(2 * M_PI * erand48(seed)));
    }
    return sample_of("cycles", values, count);
}

/* Three standard errors of 2,000 trials are 1.5%. The second case defeats a pooled variance. */
UNIT_TEST(equal_commands_are_called_different_in_one_trial_of_twenty)
{
    static const struct {
        double stddev;
        size_t runs;
    } others[] = {{1e6, 20}, {4e6, 6}, {1e6, 1}};
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        int different = 0;
        for (int trial = 0; trial < 2000; trial++) {
            struct bench *first = noise(seed, 1e6, 20);
            struct bench *second = noise(seed, others[i].stddev, others[i].runs);
            different += compared(first, second)->verdict != VERDICT_SAME;
            arena_release(arena);
        }
        ck_assert_double_eq_tol(different / 2000.0, 0.05, 0.015);
    }
}
