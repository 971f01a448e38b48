#include "pfcount/result/tally.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "pfcount/result/blend.h"
#include "pfcount/result/derive.h"
#include "pfcount/result/runs.h"
#include "pfcount/result/scale.h"

/* Past this range between boxes, as a share of their mean, an extrapolation is in doubt. */
static const long double large_spread = 0.1L;

/* One cell, over the runs so far. */
struct track {
    struct row_key key;
    size_t nest, place; /* In the order first seen, with none last. */
    long double first_raw;
    /* Sums. That of `raw` is of offsets from the first, which keeps the largest counts exact. */
    long double raw, coverage, running_time;
    long double spread;
    long double *runs;
    size_t run_count;
    struct blend blend;
};

struct tracks {
    struct numbering keys, places;
    struct track *items;
    size_t count;
};

/* What the notes say of a measure, over all places and runs. */
struct caveats {
    long double spread;
    bool extrapolated;
    bool starved;
};

struct tally {
    struct result *result;
    struct projection projection;
    struct tracks tracks;
    size_t *run_counts; /* For each case. */
    size_t interval_count;
    double interval_start;
    struct caveats *caveats;
};

static struct tracks tracks_new(struct arena *arena)
{
    return (struct tracks){.keys.arena = arena, .places.arena = arena};
}

struct tally *tally_new(struct result *result, struct projection projection)
{
    struct tally *tally = ARENA_NEW(result->arena, struct tally, 1);
    tally->result = result;
    tally->projection = projection;
    tally->interval_start = (double)result->scope.start_delay / NS_PER_SECOND;
    tally->tracks = tracks_new(result->arena);
    tally->run_counts = ARENA_NEW(result->arena, size_t, result_cases(result));
    tally->caveats = ARENA_NEW(result->arena, struct caveats, result->measures.count);
    for (size_t i = 0; i < result->measures.count; i++)
        tally->caveats[i].spread = NAN;
    return tally;
}

static struct track *track_for(struct tracks *tracks, struct row_key key)
{
    size_t number = numbering_add(&tracks->keys, KEY_OF(key));
    if (number < tracks->count)
        return &tracks->items[number];
    struct track *track = ARENA_PUSH(tracks->keys.arena, tracks->items, tracks->count);
    *track = (struct track){key, place_number(&tracks->places, &key.point, NESTED_AXES),
                            place_number(&tracks->places, &key.point, INNER_AXES), .spread = NAN};
    return track;
}

static void record_cell(struct arena *arena, struct track *track, const struct cell *cell)
{
    *ARENA_PUSH(arena, track->runs, track->run_count) = cell->value;
    blend_add(&track->blend, arena, cell->quality, cell->reason);
    if (!isnan(cell->raw) && track->blend.present.count == 1)
        track->first_raw = cell->raw;
    track->raw += isnan(cell->raw) ? 0 : cell->raw - track->first_raw;
    track->coverage += cell->coverage;
    track->running_time += (long double)cell->running_time;
    track->spread = fmaxl(track->spread, cell->spread);
}

/* A program, function or region that did not run has counted 0. Anything else that is absent is
 * lost. */
static void fill_absent_runs(const struct tally *tally, struct arena *arena, struct track *track,
                             size_t until)
{
    static const struct cell idle = {.coverage = 1, .spread = NAN};
    static const struct cell lost = {
        .value = NAN, .raw = NAN, .spread = NAN, .quality = QUALITY_NOT_COUNTED};
    while (track->run_count < until)
        record_cell(arena, track,
                    tally->projection.by_program ||
                            point_has(&track->key.point, NESTED_AXES | AXIS_BIT(AXIS_FUNCTION))
                        ? &idle
                        : &lost);
}

/* `when` has the case, and perhaps the interval. */
static void record_run(const struct tally *tally, struct tracks *tracks, const struct cells *cells,
                       struct point when, size_t run)
{
    for (size_t i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        struct row_key key = cell->key;
        key.point.at[AXIS_CASE] = when.at[AXIS_CASE];
        key.point.at[AXIS_INTERVAL] = when.at[AXIS_INTERVAL];
        struct track *track = track_for(tracks, key);
        fill_absent_runs(tally, tracks->keys.arena, track, run);
        record_cell(tracks->keys.arena, track, cell);
    }
}

static void record_caveats(struct tally *tally, const struct cells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        struct caveats *caveats = &tally->caveats[cell->key.measure];
        caveats->spread = fmaxl(caveats->spread, cell->spread);
        caveats->extrapolated |= cell->quality == QUALITY_EXTRAPOLATED;
        caveats->starved |= cell->starved;
    }
}

static void add_outcome(struct case_result *sum, const struct outcome *run)
{
    sum->exit_status = sum->exit_status ? sum->exit_status : run->exit_status;
    sum->real_time += run->real_time;
    sum->user_time += run->user_time;
    sum->system_time += run->system_time;
    sum->run_count++;
}

void tally_add_run(struct tally *tally, size_t case_index, const struct batch *batch,
                   const struct outcome *outcome)
{
    struct result *result = tally->result;
    struct arena scratch = {0};
    struct cells cells = scale_batch(&scratch, result, batch, tally->projection);
    record_run(tally, &tally->tracks, &cells,
               (struct point){.at[AXIS_CASE] = coordinate_of(case_index)},
               tally->run_counts[case_index]++);
    record_caveats(tally, &cells);
    result->elapsed += outcome->real_time;
    if (result->case_count > 0)
        add_outcome(&result->cases[case_index], outcome);
    arena_release(&scratch);
}

static void fill_row(struct row *row, const struct track *track)
{
    row->runs = track->runs;
    row->run_count = track->run_count;
    row->spread = (double)track->spread;
    row->coverage = (double)(track->coverage / (long double)track->run_count);
    row->running_time = (uint64_t)(track->running_time / (long double)track->run_count);
    if (track->blend.present.count > 0)
        row->raw = track->first_raw + track->raw / (long double)track->blend.present.count;
    blend_apply(&track->blend, row, "not counted in some runs");
    runs_summarise(row);
}

static int by_case_place_and_measure(const void *left, const void *right)
{
    const struct track *a = left;
    const struct track *b = right;
    if (a->key.point.at[AXIS_CASE] == b->key.point.at[AXIS_CASE] && a->nest != b->nest)
        return a->nest < b->nest ? -1 : 1;
    /* The number on an axis that is summed over wraps round, and so comes last. */
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (axes[axis].prefix && a->key.point.at[axis] != b->key.point.at[axis])
            return point_number(&a->key.point, axis) < point_number(&b->key.point, axis) ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->key.measure < b->key.measure ? -1 : 1;
}

static struct rows rows_of_tracks(const struct tally *tally, struct tracks *tracks)
{
    struct rows rows = {0};
    if (tracks->count > 1)
        qsort(tracks->items, tracks->count, sizeof *tracks->items, by_case_place_and_measure);
    for (size_t i = 0; i < tracks->count; i++) {
        const struct track *track = &tracks->items[i];
        fill_row(rows_add(tracks->keys.arena, &rows,
                          tally->result->measures.items[track->key.measure], track->key.point),
                 track);
    }
    return rows;
}

struct rows tally_interval(struct tally *tally, const struct batch *batch, double seconds)
{
    struct cells cells = scale_batch(batch->arena, tally->result, batch, tally->projection);
    struct tracks tracks = tracks_new(batch->arena);
    struct point when = {.at[AXIS_CASE] = coordinate_of(0),
                         .at[AXIS_INTERVAL] = coordinate_of(tally->interval_count++ % INT32_MAX)};
    record_run(tally, &tracks, &cells, when, 0);
    struct rows rows = rows_of_tracks(tally, &tracks);
    for (size_t i = 0; i < rows.count; i++) {
        rows.items[i].time = seconds;
        rows.items[i].length = seconds - tally->interval_start;
    }
    tally->interval_start = seconds;
    return derive_metrics(batch->arena, tally->result, &rows);
}

static void note_spread(struct notes *notes, const char *event, long double spread)
{
    if (isnan(spread))
        notes_add(notes,
                  "%s is extrapolated from one box, so the spread between boxes is unknown; "
                  "--split time or --split runs counts on every box",
                  event);
    else if (spread > large_spread)
        notes_add(notes,
                  "warning: %s is uneven, with a spread of %.1Lf%% between boxes, so its "
                  "extrapolation may be far off; use --split time or --split runs",
                  event, 100 * spread);
    else
        notes_add(notes, "%s is extrapolated from boxes with a spread of %.1Lf%%", event,
                  100 * spread);
}

static void note_caveats(const struct tally *tally)
{
    struct result *result = tally->result;
    struct strings starved = {0};
    for (size_t i = 0; i < result->measures.count; i++) {
        const char *name = result->measures.items[i]->label;
        if (tally->caveats[i].extrapolated)
            note_spread(result->notes, name, tally->caveats[i].spread);
        if (tally->caveats[i].starved)
            strings_add(result->arena, &starved, name);
    }
    if (starved.count > 0)
        notes_add(result->notes,
                  "%s never got a turn on a counter; use --split runs, measure for longer, or "
                  "count fewer events together",
                  strings_join(result->arena, starved, ", "));
}

static void take_means(struct case_result *sum)
{
    sum->real_time /= MAX(sum->run_count, 1);
    sum->user_time /= MAX(sum->run_count, 1);
    sum->system_time /= MAX(sum->run_count, 1);
}

static void fill_all_absent_runs(struct tally *tally)
{
    struct tracks *tracks = &tally->tracks;
    for (size_t i = 0; i < tracks->count; i++) {
        struct track *track = &tracks->items[i];
        fill_absent_runs(tally, tally->result->arena, track,
                         tally->run_counts[point_number(&track->key.point, AXIS_CASE)]);
    }
}

void tally_preview(struct tally *tally, struct result *copy)
{
    fill_all_absent_runs(tally);
    struct tracks tracks = tracks_new(copy->arena);
    for (size_t i = 0; i < tally->tracks.count; i++)
        *ARENA_PUSH(copy->arena, tracks.items, tracks.count) = tally->tracks.items[i];
    struct rows rows = rows_of_tracks(tally, &tracks);
    copy->rows = derive_metrics(copy->arena, copy, &rows);
}

void tally_finish(struct tally *tally)
{
    struct result *result = tally->result;
    fill_all_absent_runs(tally);
    struct rows rows = rows_of_tracks(tally, &tally->tracks);
    for (size_t i = 0; i < result->case_count; i++)
        take_means(&result->cases[i]);
    note_caveats(tally);
    for (size_t i = 0; i < rows.count; i++)
        if (!rows.items[i].measure->hidden && row_is_whole(&rows.items[i]))
            runs_warn_of_outliers(&rows.items[i], result);
    result->rows = derive_metrics(result->arena, result, &rows);
}
