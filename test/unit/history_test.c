/* The limits that take too long to reach by reading. The figures are those of pfcount(1). */
#include "pfcount/history/history.h"
#include "test/unit/results.h"

static bool add_one_count(struct history *history)
{
    struct bench *bench = bench_new("instructions");
    bench_read(bench, 0, NO_PLACE, (struct count){.raw = 1});
    bench_run(bench, 0);
    bench_finish(bench);
    return history_add(history, &bench->result, "file", &(struct case_choice){0}, &error);
}

UNIT_TEST(a_history_takes_a_million_results)
{
    struct history *history = history_new(arena);
    for (int i = 1; i < 1000000; i++)
        history_leave_out(history, &error);
    ck_assert(add_one_count(history));
    ck_assert(!add_one_count(history));
    assert_contains(error.cause, "limit of 1000000 results");
}

UNIT_TEST(a_history_takes_four_million_counts)
{
    struct history *history = history_new(arena);
    history->point_count = 4000000 - 1;
    ck_assert(add_one_count(history));
    ck_assert(!add_one_count(history));
    assert_contains(error.cause, "limit of 4000000 counts");
}
