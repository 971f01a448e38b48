#include <math.h>

#include "test/unit/results.h"

static void add_runs(struct bench *bench, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bench_read(bench, 0, NO_PLACE, (struct count){values[i]});
        bench_run(bench, 0);
    }
}

static void add_socket(struct bench *bench, unsigned present, const uint64_t *boxes, unsigned used)
{
    for (unsigned i = 0; i < used; i++) {
        struct reading *reading = bench_read(bench, 0, NO_PLACE, (struct count){boxes[i], 10, 10});
        reading->boxes_present = present;
        reading->boxes_used = used;
    }
}

UNIT_TEST(each_reading_is_scaled_before_the_sum)
{
    struct bench *bench = bench_new("cycles");
    bench->aggregate = true;
    bench_read(bench, 0, 0, (struct count){100, 1000, 250});
    bench_read(bench, 0, 1, (struct count){900, 1000, 1000});
    struct row *row = bench_finish(bench);
    ck_assert_uint_eq(bench->result.rows.count, 1);
    /* Scaling the sum instead would give 1600. */
    ck_assert_ldouble_eq(row->value, 1300);
    ck_assert_ldouble_eq(row->raw, 1000);
    ck_assert_double_eq(row->coverage, 0.625);
    ck_assert_int_eq(row->quality, QUALITY_SCALED);
    ck_assert_str_eq(bench_place(bench, row), "-");
}

UNIT_TEST(scaled_counts_are_whole_and_units_are_applied)
{
    struct bench *bench = bench_new("cycles,energy");
    bench_measure(bench, 1)->scale = 0.25;
    bench_read(bench, 0, NO_PLACE, (struct count){10, 5, 3});
    bench_read(bench, 1, NO_PLACE, (struct count){10});
    struct row *rows = bench_finish(bench);
    ck_assert_ldouble_eq(rows[0].value, 17);
    ck_assert_ldouble_eq(rows[1].value, 2.5);
    ck_assert_ldouble_eq(rows[1].raw, 10);
}

UNIT_TEST(a_counter_that_never_ran_is_missing_but_an_idle_target_is_zero)
{
    struct bench *bench = bench_new("starved,idle");
    bench_read(bench, 0, NO_PLACE, (struct count){0, 1000, 0});
    bench_read(bench, 1, NO_PLACE, (struct count){0, 0, 0});
    struct row *rows = bench_finish(bench);
    ck_assert_ldouble_nan(rows[0].value);
    ck_assert_int_eq(rows[0].quality, QUALITY_NOT_COUNTED);
    ck_assert_ldouble_eq(rows[1].value, 0);
    ck_assert_int_eq(rows[1].quality, QUALITY_EXACT);
    assert_contains(bench_notes(bench), "starved never got a turn on a counter; use --split runs");
}

UNIT_TEST(a_sum_that_lacks_a_part_is_partial)
{
    struct bench *bench = bench_new("cycles");
    bench->aggregate = true;
    bench_read(bench, 0, 0, (struct count){7, 10, 10});
    bench_read(bench, 0, 1, (struct count){0, 10, 0});
    struct row *row = bench_finish(bench);
    ck_assert_ldouble_eq(row->value, 7);
    ck_assert_int_eq(row->quality, QUALITY_PARTIAL);
}

UNIT_TEST(sockets_are_extrapolated_one_by_one)
{
    struct bench *bench = bench_new("inserts");
    add_socket(bench, 8, (uint64_t[]){100, 100, 100, 100}, 4);
    add_socket(bench, 6, (uint64_t[]){1000, 1010, 990}, 3);
    struct row *row = bench_finish(bench);
    ck_assert_ldouble_eq(row->value, 800 + 6000);
    ck_assert_ldouble_eq(row->raw, 3400);
    ck_assert_double_eq(row->coverage, 0.5);
    assert_near(row->spread, 0.02, 1e-12);
    ck_assert_int_eq(row->quality, QUALITY_EXTRAPOLATED);
    ck_assert_str_eq(bench_notes(bench),
                     "inserts is extrapolated from boxes with a spread of 2.0%");
}

UNIT_TEST(uneven_boxes_draw_a_warning_only_if_they_are_extrapolated)
{
    struct bench *half = bench_new("inserts");
    add_socket(half, 4, (uint64_t[]){50, 150}, 2);
    bench_finish(half);
    assert_contains(bench_notes(half), "warning: inserts is uneven, with a spread of 100.0%");

    struct bench *all = bench_new("inserts");
    add_socket(all, 2, (uint64_t[]){50, 150}, 2);
    ck_assert_int_eq(bench_finish(all)->quality, QUALITY_EXACT);
    ck_assert_str_eq(bench_notes(all), "");

    struct bench *one = bench_new("inserts");
    add_socket(one, 2, (uint64_t[]){50}, 1);
    ck_assert_ldouble_nan(bench_finish(one)->spread);
    assert_contains(bench_notes(one), "spread between boxes is unknown");
}

UNIT_TEST(runs_give_their_statistics)
{
    struct bench *bench = bench_new("hits");
    add_runs(bench, (uint64_t[]){9, 2, 4, 4, 7, 4, 5, 5}, 8);
    struct row *row = bench_finish(bench);
    ck_assert_ldouble_eq(row->value, 5);
    assert_near(row->stddev, sqrtl(32.0L / 7), 1e-12);
    ck_assert_ldouble_eq(row->min, 2);
    ck_assert_ldouble_eq(row->median, 4.5);
    ck_assert_ldouble_eq(row->max, 9);
    ck_assert_ldouble_eq(row->runs[0], 9);
    ck_assert_uint_eq(bench->result.cases[0].user_time, 1500000000);
    ck_assert_str_eq(bench_notes(bench), "");
}

UNIT_TEST(the_largest_counts_survive_a_mean)
{
    struct bench *bench = bench_new("hits");
    add_runs(bench, (uint64_t[]){UINT64_MAX - 2, UINT64_MAX, UINT64_MAX - 1}, 3);
    struct row *row = bench_finish(bench);
    ck_assert_uint_eq((uint64_t)row->value, UINT64_MAX - 1);
    ck_assert_uint_eq((uint64_t)row->raw, UINT64_MAX - 1);
    ck_assert_ldouble_eq(row->stddev, 1);
}

UNIT_TEST(outliers_are_noted)
{
    struct bench *cold = bench_new("hits");
    add_runs(cold, (uint64_t[]){900, 100, 101, 99, 100, 102}, 6);
    bench_finish(cold);
    assert_contains(bench_notes(cold), "hits has an outlier in 1 of 6 runs; it is the first run");

    struct bench *steady = bench_new("hits");
    add_runs(steady, (uint64_t[]){50, 50, 50, 52, 50, 50}, 6);
    bench_finish(steady);
    ck_assert_str_eq(bench_notes(steady), "");
}

UNIT_TEST(a_run_without_a_reading_is_null_and_not_zero)
{
    struct bench *bench = bench_new("sometimes,always");
    for (uint64_t run = 0; run < 3; run++) {
        if (run == 1)
            bench_read(bench, 0, NO_PLACE, (struct count){30});
        bench_read(bench, 1, NO_PLACE, (struct count){run});
        bench_run(bench, 0);
    }
    struct row *rows = bench_finish(bench);
    ck_assert_ldouble_eq(rows[0].value, 30);
    ck_assert_int_eq(rows[0].quality, QUALITY_PARTIAL);
    ck_assert(isnan(rows[0].runs[0]) && isnan(rows[0].runs[2]));
    ck_assert_ldouble_eq(rows[1].value, 1);
}

UNIT_TEST(a_metric_is_computed_for_each_run)
{
    struct bench *bench = bench_new("instructions,CPU-CYCLES");
    bench_metric(bench, "ipc", "instructions / cycles");
    for (uint64_t cycles = 25; cycles <= 100; cycles *= 4) {
        bench_read(bench, 0, NO_PLACE, (struct count){100});
        bench_read(bench, 1, NO_PLACE, (struct count){cycles / 5, 5, 1});
        bench_run(bench, 0);
    }
    struct row *ipc = &bench_finish(bench)[2];
    ck_assert_ldouble_eq(ipc->value, (4 + 1) / 2.0);
    ck_assert_int_eq(ipc->quality, QUALITY_SCALED);
    assert_near(ipc->coverage, 0.2, 1e-12);
}

UNIT_TEST(a_metric_is_null_without_an_input_or_a_divisor)
{
    struct bench *bench = bench_new("a,zero,gone");
    bench_metric(bench, "infinite", "a / zero");
    bench_metric(bench, "lacking", "a + gone");
    bench_read(bench, 0, NO_PLACE, (struct count){1});
    bench_read(bench, 1, NO_PLACE, (struct count){0});
    bench_read(bench, 2, NO_PLACE, (struct count){0})->quality = QUALITY_DENIED;
    struct row *rows = bench_finish(bench);
    ck_assert(isnan(rows[3].value) && isnan(rows[4].value));
    ck_assert_int_eq(rows[3].quality, QUALITY_NOT_COUNTED);
    ck_assert_str_eq(rows[3].reason, "division by zero");
    ck_assert_int_eq(rows[4].quality, QUALITY_DENIED);
    ck_assert_str_eq(rows[4].reason, "no value for gone");
}

UNIT_TEST(a_share_past_its_whole_and_a_caveat_are_noted)
{
    struct bench *bench = bench_new("part,whole");
    struct metric *share = bench_metric(bench, "share", "part / whole");
    share->is_share = true;
    share->note = "a caveat";
    bench_read(bench, 0, NO_PLACE, (struct count){11});
    bench_read(bench, 1, NO_PLACE, (struct count){10});
    bench_finish(bench);
    assert_contains(bench_notes(bench), "share is more than 1, so a part exceeds its whole");
    assert_contains(bench_notes(bench), "share: a caveat");
}

UNIT_TEST(a_metric_has_rows_where_its_inputs_are)
{
    struct bench *bench = bench_new("busy,uncore,duration_time");
    bench_metric(bench, "used", "busy / duration_time");
    bench_metric(bench, "bytes", "uncore * 64");
    bench_metric(bench, "half", "duration_time / 2");
    bench_read(bench, 2, NO_PLACE, (struct count){100});
    bench_read(bench, 0, 1, (struct count){25});
    bench_read(bench, 1, 0, (struct count){2});
    bench_read(bench, 0, 0, (struct count){50});
    const char *seen = "";
    for (struct row *row = bench_finish(bench);
         row < bench->result.rows.items + bench->result.rows.count; row++)
        seen = arena_printf(arena, "%s%s %s %Lg; ", seen, bench_place(bench, row),
                            row->measure->label, row->value);
    ck_assert_str_eq(seen, "CPU0 busy 50; CPU0 uncore 2; CPU0 used 0.5; CPU0 bytes 128; "
                           "CPU1 busy 25; CPU1 used 0.25; - duration_time 100; - half 50; ");
}

UNIT_TEST(intervals_leave_the_totals_alone)
{
    struct bench *bench = bench_new("hits");
    bench_metric(bench, "twice", "2 * hits");
    bench_read(bench, 0, NO_PLACE, (struct count){4});
    struct rows rows = bench_interval(bench, 0.5);
    ck_assert_ldouble_eq(rows.items[1].value, 8);
    ck_assert_ldouble_eq(rows.items[1].time, 0.5);
    bench_finish(bench);
    ck_assert_uint_eq(bench->result.rows.count, 0);
}

UNIT_TEST(many_places_and_many_runs_keep_their_values)
{
    struct bench *wide = bench_new("a,b");
    bench_metric(wide, "sum", "a + b");
    for (size_t measure = 0; measure < 2; measure++)
        for (size_t place = 20000; place-- > 0;)
            bench_read(wide, measure, place, (struct count){place});
    ck_assert_ldouble_eq(bench_finish(wide)[3 * 19999 + 2].value, 2 * 19999);

    struct bench *deep = bench_new("a");
    for (uint64_t run = 1; run < 100000; run++)
        add_runs(deep, &run, 1);
    ck_assert_ldouble_eq(bench_finish(deep)->median, 50000);
}
