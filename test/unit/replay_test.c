#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "pfcount/source/replay/cell.h"
#include "pfcount/source/source.h"
#include "test/unit/unit.h"

#define MARK (UINT64_C(1) << 31)

/* A synthetic POWER7 counter that knows its true total, and the log that a driver writes of it. */
struct model_counter {
    FILE *log;
    unsigned short seed[3];
    uint32_t value;
    uint64_t total;
};

/* From 1 to `limit`, spread over all the orders of magnitude. */
static uint64_t draw(struct model_counter *counter, uint64_t limit)
{
    uint64_t bits = (uint64_t)nrand48(counter->seed);
    return (bits >> (nrand48(counter->seed) % 32)) % limit + 1;
}

static void dump(const struct model_counter *counter, const char *kind)
{
    fprintf(counter->log, counter->value % 2 ? "%s,%" PRIu32 "\n" : "%s,0x%" PRIx32 "\n", kind,
            counter->value);
}

/* Counts, has up to 256 of those events or earlier ones flushed, and is read. */
static void advance(struct model_counter *counter, uint64_t events, const char *kind)
{
    uint64_t flushed = nrand48(counter->seed) % 2 ? 257 - draw(counter, 256) : 0;
    flushed = MIN(flushed, counter->total + events);
    counter->value += (uint32_t)(events - flushed);
    counter->total += events - flushed;
    dump(counter, kind);
}

static void run_one_period(struct model_counter *counter, uint64_t period)
{
    counter->value = (uint32_t)(MARK - period);
    dump(counter, "write");
    uint64_t before_read = draw(counter, period);
    advance(counter, before_read, "read");
    uint64_t skid = draw(counter, 64) - 1;
    advance(counter, MIN(period - before_read + skid, MARK), "interrupt");
}

static uint64_t replay(FILE *log)
{
    fflush(log);
    struct job job = {.input.path = arena_printf(arena, "/dev/fd/%d", fileno(log))};
    struct source source = {.arena = arena,
                            .job = &job,
                            .model = &power7_model,
                            .notes = &(struct notes){.arena = arena}};
    struct batch batch = {.arena = arena};
    bool ok = replay_source.open(&source, &error) &&
              replay_source.run(&source, NULL, &batch, &(struct outcome){0}, &error);
    ck_assert_msg(ok, "%s", error.cause);
    replay_source.close(&source);
    ck_assert_int_eq(batch.readings[0].quality, QUALITY_EXACT);
    uint64_t total = batch.readings[0].count.raw;
    arena_release(arena);
    return total;
}

UNIT_TEST(replay_recovers_the_true_total)
{
    for (unsigned short trial = 0; trial < 320; trial++) {
        struct model_counter counter = {.log = tmpfile(), .seed = {trial, 7, 7}};
        uint64_t period = trial < 32 ? UINT64_C(1) << trial : draw(&counter, MARK);
        fputs("kind,PM_INST_CMPL\nread,0\n", counter.log);
        for (int i = 0; i < 200; i++) {
            if (nrand48(counter.seed) % 3 == 0)
                run_one_period(&counter, period);
            else
                advance(&counter, i % 2 ? draw(&counter, MARK) : MARK / 2, "read");
        }
        ck_assert_uint_eq(replay(counter.log), counter.total);
        fclose(counter.log);
    }
}

UNIT_TEST(whole_numbers_are_read_as_spreadsheets_show_them)
{
    static const char *const same[] = {
        "1234567",   "0X12D687",  "01234567",    "1,234,567",    "1.234.567",          "1 234 567",
        "1'234'567", "1234567.0", "1234567,000", "1,234,567.00", "1\u00a0234\u00a0567"};
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(same); i++)
        ck_assert_msg(cell_to_register(same[i], ';', &value, &error) && value == 1234567, "%s",
                      same[i]);
    ck_assert(cell_to_register("5,000", ',', &value, &error) && value == 5000);
}

UNIT_TEST(doubtful_numbers_are_refused)
{
    static const char *const cells[] = {"1.000",
                                        "5,000",
                                        "1.5",
                                        "-1",
                                        "4.29E+09",
                                        "7fff",
                                        "1,23",
                                        "0x",
                                        "0.500",
                                        "1,234.567",
                                        "1,234,0",
                                        "1234,567",
                                        "18446744073709551616"};
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        ck_assert_msg(!cell_to_register(cells[i], ';', &value, &error), "%s", cells[i]);
}
