#include "test/unit/results.h"

#include "base/text.h"

struct bench *bench_new(const char *events)
{
    static const char *const argv[] = {"work", "two words", NULL};
    struct bench *bench = ARENA_NEW(arena, struct bench, 1);
    bench->notes.arena = bench->batch.arena = arena;
    bench->result = (struct result){
        .arena = arena,
        .source = "live",
        .host = {.rank = -1, .rank_count = -1},
        .notes = &bench->notes,
    };
    ARENA_PUSH(arena, bench->result.commands, bench->result.command_count)->command.argv = argv;
    for (char *rest = arena_strdup(arena, events); rest;)
        ARENA_PUSH(arena, bench->quantities.items, bench->quantities.count)->name =
            strsep(&rest, ",");
    return bench;
}

struct metric *bench_metric(struct bench *bench, const char *name, const char *formula)
{
    struct metrics *metrics = &bench->result.metrics;
    struct metric *metric = ARENA_PUSH(arena, metrics->items, metrics->count);
    ck_assert(metric_define(arena, name, formula, metric, &error));
    return metric;
}

struct reading *bench_read(struct bench *bench, size_t quantity, size_t place, struct count count)
{
    while (place != NO_PLACE && bench->batch.place_count <= place)
        batch_add_place(&bench->batch, "CPU%zu", bench->batch.place_count);
    struct reading *reading = batch_add(&bench->batch, quantity);
    reading->place = place;
    reading->count = count;
    return reading;
}

static struct tally *tally_of(struct bench *bench)
{
    if (!bench->tally)
        bench->tally = tally_new(&bench->result, &bench->quantities, bench->aggregate);
    return bench->tally;
}

void bench_run(struct bench *bench, size_t command)
{
    struct outcome outcome = {.real_time = 3723004000000, .user_time = 1500000000};
    tally_add_run(tally_of(bench), command, &bench->batch, &outcome);
    bench->batch = (struct batch){.arena = arena};
}

struct rows bench_interval(struct bench *bench, double seconds)
{
    struct rows rows = tally_interval(tally_of(bench), &bench->batch, seconds);
    bench->batch = (struct batch){.arena = arena};
    return rows;
}

struct row *bench_finish(struct bench *bench)
{
    if (bench->batch.reading_count > 0)
        bench_run(bench, 0);
    tally_finish(tally_of(bench));
    return bench->result.rows.items;
}

const char *bench_notes(const struct bench *bench)
{
    return text_join(arena, bench->notes.items, bench->notes.count, "\n");
}
