#include "pfcount/result/tally.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/result/blend.h"
#include "pfcount/result/derive.h"
#include "pfcount/result/runs.h"
#include "pfcount/result/scale.h"

/* Past this range between boxes, as a share of their mean, an extrapolation is in doubt. */
static const long double large_spread = 0.1L;

/* One cell, over the runs so far. */
struct series {
    long double first_raw;
    /* Sums. That of `raw` is of offsets from the first, which keeps the largest counts exact. */
    long double raw, coverage, running_time;
    long double spread;
    size_t place;
    size_t quantity;
    const char *place_name;
    long double *runs;
    size_t run_count;
    struct blend blend;
};

/* The runs of one command. */
struct ledger {
    struct series *series; /* In the order of the cells. */
    size_t series_count;
    size_t run_count;
    struct outcome outcome; /* Its figures are sums. */
};

/* What the notes say of a quantity, over all places and runs. */
struct caveats {
    long double spread;
    bool extrapolated;
    bool starved;
};

struct tally {
    struct result *result;
    const struct quantities *quantities;
    bool aggregate;
    struct ledger *ledgers;
    size_t ledger_count;
    struct caveats *caveats;
};

struct tally *tally_new(struct result *result, const struct quantities *quantities, bool aggregate)
{
    struct tally *tally = ARENA_NEW(result->arena, struct tally, 1);
    tally->result = result;
    tally->quantities = quantities;
    tally->aggregate = aggregate;
    tally->ledger_count = MAX(result->command_count, 1);
    tally->ledgers = ARENA_NEW(result->arena, struct ledger, tally->ledger_count);
    tally->caveats = ARENA_NEW(result->arena, struct caveats, quantities->count);
    for (size_t i = 0; i < quantities->count; i++)
        tally->caveats[i].spread = NAN;
    return tally;
}

static bool comes_before(const struct series *series, const struct cell *cell)
{
    return series->place != cell->place ? series->place < cell->place
                                        : series->quantity < cell->quantity;
}

/* Finds or makes the cell's series, looking from `*next` on. */
static struct series *series_for(struct arena *arena, struct ledger *ledger, size_t *next,
                                 const struct cell *cell)
{
    while (*next < ledger->series_count && comes_before(&ledger->series[*next], cell))
        ++*next;
    size_t at = (*next)++;
    size_t after = ledger->series_count - at;
    if (after == 0 || ledger->series[at].place != cell->place ||
        ledger->series[at].quantity != cell->quantity) {
        (void)ARENA_PUSH(arena, ledger->series, ledger->series_count);
        memmove(&ledger->series[at + 1], &ledger->series[at], after * sizeof *ledger->series);
        ledger->series[at] =
            (struct series){.place = cell->place, .quantity = cell->quantity, .spread = NAN};
    }
    return &ledger->series[at];
}

static void skip_runs(struct arena *arena, struct series *series, size_t until)
{
    while (series->run_count < until) {
        *ARENA_PUSH(arena, series->runs, series->run_count) = NAN;
        blend_add(&series->blend, arena, QUALITY_NOT_COUNTED, NULL);
    }
}

static void record_cell(struct arena *arena, struct series *series, const struct cell *cell)
{
    *ARENA_PUSH(arena, series->runs, series->run_count) = cell->value;
    blend_add(&series->blend, arena, cell->quality, cell->reason);
    if (!isnan(cell->raw) && series->blend.present.count == 1)
        series->first_raw = cell->raw;
    series->raw += isnan(cell->raw) ? 0 : cell->raw - series->first_raw;
    series->coverage += cell->coverage;
    series->running_time += (long double)cell->running_time;
    series->spread = fmaxl(series->spread, cell->spread);
}

static void record_run(struct arena *arena, struct ledger *ledger, const struct batch *batch,
                       const struct cells *cells)
{
    size_t next = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        struct series *series = series_for(arena, ledger, &next, cell);
        if (!series->place_name && cell->place != NO_PLACE)
            series->place_name = arena_strdup(arena, batch->places[cell->place]);
        skip_runs(arena, series, ledger->run_count);
        record_cell(arena, series, cell);
    }
    ledger->run_count++;
}

static void record_caveats(struct tally *tally, const struct cells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        const struct cell *cell = &cells->items[i];
        struct caveats *caveats = &tally->caveats[cell->quantity];
        caveats->spread = fmaxl(caveats->spread, cell->spread);
        caveats->extrapolated |= cell->quality == QUALITY_EXTRAPOLATED;
        caveats->starved |= cell->starved;
    }
}

static void add_outcome(struct outcome *sum, const struct outcome *run)
{
    sum->exit_status = sum->exit_status ? sum->exit_status : run->exit_status;
    sum->interrupted_by = sum->interrupted_by ? sum->interrupted_by : run->interrupted_by;
    sum->not_started |= run->not_started;
    sum->timed_out |= run->timed_out;
    sum->survivors = MAX(sum->survivors, run->survivors);
    sum->max_rss = MAX(sum->max_rss, run->max_rss);
    sum->real_time += run->real_time;
    sum->user_time += run->user_time;
    sum->system_time += run->system_time;
}

void tally_add_run(struct tally *tally, size_t command, const struct batch *batch,
                   const struct outcome *outcome)
{
    struct arena scratch = {0};
    struct cells cells = scale_batch(&scratch, batch, tally->quantities, tally->aggregate);
    record_run(tally->result->arena, &tally->ledgers[command], batch, &cells);
    record_caveats(tally, &cells);
    add_outcome(&tally->ledgers[command].outcome, outcome);
    arena_release(&scratch);
}

static struct row *add_row(struct arena *arena, struct rows *rows, const struct quantity *quantity,
                           const struct series *series)
{
    struct row *row = rows_add(arena, rows, quantity->name);
    row->unit = quantity->unit;
    row->remark = quantity->remark;
    row->hidden = quantity->hidden;
    row->may_be_missing = quantity->may_be_missing;
    row->place = series->place_name;
    row->runs = series->runs;
    row->run_count = series->run_count;
    row->spread = series->spread;
    row->coverage = series->coverage / (long double)series->run_count;
    row->running_time = (uint64_t)(series->running_time / (long double)series->run_count);
    if (series->blend.present.count > 0)
        row->raw = series->first_raw + series->raw / (long double)series->blend.present.count;
    blend_apply(&series->blend, row, "not counted in some runs");
    runs_summarise(row);
    return row;
}

static void add_rows(const struct tally *tally, struct arena *arena, struct rows *rows,
                     struct ledger *ledger, size_t command)
{
    for (size_t i = 0; i < ledger->series_count; i++) {
        struct series *series = &ledger->series[i];
        skip_runs(arena, series, ledger->run_count);
        add_row(arena, rows, &tally->quantities->items[series->quantity], series)->command =
            command;
    }
}

struct rows tally_interval(struct tally *tally, const struct batch *batch, double seconds)
{
    struct arena *arena = batch->arena;
    struct cells cells = scale_batch(arena, batch, tally->quantities, tally->aggregate);
    struct ledger ledger = {0};
    struct rows rows = {0};
    record_run(arena, &ledger, batch, &cells);
    add_rows(tally, arena, &rows, &ledger, 0);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i].time = seconds;
    return derive_metrics(arena, &tally->result->metrics, &rows, tally->result->notes);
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
    for (size_t i = 0; i < tally->quantities->count; i++) {
        const char *name = tally->quantities->items[i].name;
        if (tally->caveats[i].extrapolated)
            note_spread(result->notes, name, tally->caveats[i].spread);
        if (tally->caveats[i].starved)
            *ARENA_PUSH(result->arena, starved.items, starved.count) = name;
    }
    if (starved.count > 0)
        notes_add(result->notes,
                  "%s never got a turn on a counter; use --split runs, measure for longer, or "
                  "count fewer events together",
                  text_join(result->arena, starved.items, starved.count, ", "));
}

static void finish_command(struct command_result *command, const struct ledger *ledger)
{
    command->run_count = ledger->run_count;
    if (ledger->run_count == 0)
        return;
    command->outcome = ledger->outcome;
    command->outcome.real_time /= ledger->run_count;
    command->outcome.user_time /= ledger->run_count;
    command->outcome.system_time /= ledger->run_count;
}

void tally_finish(struct tally *tally)
{
    struct result *result = tally->result;
    struct rows rows = {0};
    for (size_t i = 0; i < tally->ledger_count; i++)
        add_rows(tally, result->arena, &rows, &tally->ledgers[i], i);
    for (size_t i = 0; i < result->command_count; i++)
        finish_command(&result->commands[i], &tally->ledgers[i]);
    note_caveats(tally);
    for (size_t i = 0; i < rows.count; i++)
        if (!rows.items[i].hidden)
            runs_warn_of_outliers(&rows.items[i], result->command_count, result->notes);
    result->rows = derive_metrics(result->arena, &result->metrics, &rows, result->notes);
}
