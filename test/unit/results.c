#include "test/unit/results.h"

#include "base/text.h"

struct bench *bench_new(const char *events)
{
    static const char *const argv[] = {"work", "two words", NULL};
    struct bench *bench = ARENA_NEW(arena, struct bench, 1);
    struct result *result = &bench->result;
    bench->batch.arena = arena;
    *result = *result_new(arena, atlas_new(arena));
    result->source = "live";
    ARENA_PUSH(arena, result->cases, result->case_count)->command.argv = argv;
    for (char *rest = arena_strdup(arena, events); rest;) {
        const char *label = strsep(&rest, ",");
        measures_add(arena, &result->measures,
                     (struct measure){.label = label, .canonical = label});
    }
    return bench;
}

struct measure *bench_measure(struct bench *bench, size_t index)
{
    return bench->result.measures.items[index];
}

struct metric *bench_metric(struct bench *bench, const char *name, const char *formula)
{
    struct metric *metric = ARENA_NEW(arena, struct metric, 1);
    ck_assert(metric_define(arena, name, formula, metric, &error));
    measures_add(arena, &bench->result.measures, measure_of_metric(arena, metric));
    measures_bind_all(arena, &bench->result.measures);
    return metric;
}

struct reading *bench_read(struct bench *bench, size_t measure, size_t cpu, struct count count)
{
    struct reading *reading = batch_add(&bench->batch, measure);
    reading->point.at[AXIS_CPU] = cpu == NO_PLACE ? 0 : coordinate_of(cpu);
    reading->count = count;
    return reading;
}

static struct tally *tally_of(struct bench *bench)
{
    if (!bench->tally)
        bench->tally =
            tally_new(&bench->result,
                      (struct projection){bench->aggregate ? ALL_AXES & ~PLACE_AXES : ALL_AXES});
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
    if (bench->batch.count > 0)
        bench_run(bench, 0);
    tally_finish(tally_of(bench));
    return bench->result.rows.items;
}

const char *bench_notes(const struct bench *bench)
{
    return text_join(arena, bench->result.notes->items, bench->result.notes->count, "\n");
}

const char *bench_place(const struct bench *bench, const struct row *row)
{
    const char *place = result_place(arena, &bench->result, row);
    return place ? place : "-";
}

void bench_judge(struct bench *bench, struct bench *baseline)
{
    struct judgement judgement =
        judge(&bench->result, baseline ? &baseline->result : NULL, (struct gate_rules){0}, &error);
    ck_assert(judgement.outcome == GATE_OPEN && judgement.is_whole);
}
