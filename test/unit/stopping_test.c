/* -r auto against a limit, on synthetic runs with seeded noise. */
#include <math.h>
#include <stdlib.h>

#include "pfcount/result/judge.h"
#include "pfcount/result/stopping.h"
#include "test/unit/results.h"

enum {
    TRIALS = 400,
    BUDGET_IN_RUNS = 400,
};

struct noise {
    double spread;         /* Of the runs' logarithms. */
    double outlier_chance; /* Of a run that takes a tenth longer. */
};

static uint64_t draw(double mean, struct noise noise)
{
    double normal = sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
    return (uint64_t)(mean * exp(noise.spread * normal) *
                      (drand48() < noise.outlier_chance ? 1.1 : 1));
}

static struct result *look(struct bench *bench)
{
    struct result *preview = ARENA_NEW(arena, struct result, 1);
    *preview = bench->result;
    tally_preview(bench->tally, preview);
    return preview;
}

static struct bench *run_as_needed(double mean, struct noise noise, struct stopping_aim aim)
{
    struct bench *bench = bench_new("task-clock");
    for (size_t runs = 0; runs < BUDGET_IN_RUNS;) {
        for (size_t next = stopping_next_look(runs); runs < next; runs++) {
            bench_read(bench, 0, NO_PLACE, (struct count){.raw = draw(mean, noise)});
            bench_run(bench, 0);
        }
        if (stopping_has_enough(look(bench)->rows.items, aim))
            break;
    }
    bench_finish(bench);
    return bench;
}

/* Each trial saves a baseline of its own, as a project would. */
static double share_failed(double rise, double percent, struct noise noise)
{
    struct increase_limit limit = {.percent = percent};
    size_t failures = 0;
    srand48(1);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        struct stopping_aim aim = {percent / 100, NULL, true};
        struct bench *old = run_as_needed(1e9, noise, aim);
        aim.reference = old->result.rows.items;
        struct bench *new = run_as_needed(1e9 * (1 + rise), noise, aim);
        failures +=
            judge(&new->result, &old->result, (struct gate_rules){{&limit, 1}}, &error).outcome ==
            GATE_EXCEEDED;
        arena_release(arena);
    }
    return (double)failures / TRIALS;
}

static const struct noise noises[] = {{0.005, 0}, {0.03, 0}, {0.02, 0.05}};

UNIT_TEST(auto_fails_an_unchanged_command_in_at_most_one_trial_of_twenty)
{
    for (size_t i = 0; i < COUNT_OF(noises); i++) {
        ck_assert_double_le(share_failed(0, 2, noises[i]), 0.05);
        ck_assert_double_le(share_failed(0, 0, noises[i]), 0.05);
    }
}

UNIT_TEST(auto_keeps_the_error_rate_for_a_command_just_at_its_limit)
{
    for (size_t i = 0; i < COUNT_OF(noises); i++)
        ck_assert_double_le(share_failed(0.02, 2, noises[i]), 0.05);
}

UNIT_TEST(auto_catches_twice_the_limit_in_nineteen_trials_of_twenty)
{
    for (size_t i = 0; i < COUNT_OF(noises); i++)
        ck_assert_double_ge(share_failed(0.04, 2, noises[i]), 0.95);
}
