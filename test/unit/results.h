/* Builds a result from synthetic readings, as a source would. */
#pragma once

#include "pfcount/result/judge.h"
#include "pfcount/result/tally.h"
#include "test/unit/unit.h"

#define assert_near(actual, expected, tolerance)                                                   \
    ck_assert_ldouble_eq_tol(actual, expected, tolerance)

#define NO_PLACE SIZE_MAX

struct bench {
    struct result result;
    struct batch batch;
    struct tally *tally;
    bool aggregate;
};

/* A live result of one command, with measures from a list such as "cycles,instructions". */
struct bench *bench_new(const char *events);
struct measure *bench_measure(struct bench *bench, size_t index);
struct metric *bench_metric(struct bench *bench, const char *name, const char *formula);
struct reading *bench_read(struct bench *bench, size_t measure, size_t cpu, struct count count);

/* Each hands over the readings so far. */
void bench_run(struct bench *bench, size_t command);
struct rows bench_interval(struct bench *bench, double seconds);

struct row *bench_finish(struct bench *bench);
/* `baseline` may be NULL. */
void bench_judge(struct bench *bench, struct bench *baseline);
const char *bench_notes(const struct bench *bench);
const char *bench_place(const struct bench *bench, const struct row *row);
