/* --replay: the totals of a log of raw counter registers. */
#include <inttypes.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/source/offer.h"
#include "pfcount/source/replay/registers.h"
#include "pfcount/source/replay/sheet.h"

#define NO_COLUMN SIZE_MAX

struct replay {
    struct source *source;
    struct sheet sheet;
    size_t kind_column, time_column;
    struct registers registers;
    size_t *columns; /* For each counter. */
    size_t *picks;   /* For each measure: its counter, or one past the last for duration_time. */
    size_t measure_count;

    bool needs_time;
    bool has_started;
    uint64_t start_time;
    uint64_t elapsed;
    uint64_t interval_end;
    bool interval_is_open;
    uint64_t *reported; /* For each measure, the sum of its intervals. */
};

static bool choose_width(const struct source *source, struct registers *registers,
                         struct error *error)
{
    const struct cpu_model *model = source->model ? source->model : &generic_model;
    unsigned width = source->job->input.counter_width;
    registers->bits = width ? width : model->counter_bits;
    registers->rollback_window = model->rollback_window;
    registers->assume_wraps = source->job->input.assume_wraps;
    if (registers->bits == 0) {
        error_set(error, "the width of the log's counters is not known");
        return error_remedy(error, "give --counter-width BITS%s",
                            source->model ? "" : ", or name the CPU, as with --pmu power7");
    }
    if (registers->rollback_window >= UINT64_C(1) << (registers->bits - 1)) {
        error_set(error, "in a counter of %u bits, %s's rollbacks cannot be told from counting",
                  registers->bits, model->name);
        return error_remedy(error, "leave out --counter-width or --pmu");
    }
    return true;
}

static bool check_name(const struct sheet *sheet, size_t column, struct error *error)
{
    for (size_t other = 0; other < column; other++) {
        if (text_same(sheet->header.items[other], sheet->header.items[column])) {
            error_set(error, "%s: line %" PRIu64 ": columns %zu and %zu are both named %.60s",
                      sheet->feed.reader.label, sheet->header_line, other + 1, column + 1,
                      sheet->header.items[column]);
            return error_remedy(error, "give each column its own name, in the last line of text "
                                       "above the values");
        }
    }
    return true;
}

static bool read_header(struct replay *replay, struct error *error)
{
    const struct sheet_row *header = &replay->sheet.header;
    struct registers *registers = &replay->registers;
    registers->counters = ARENA_NEW(replay->source->arena, struct log_counter, header->count);
    replay->columns = ARENA_NEW(replay->source->arena, size_t, header->count);
    replay->kind_column = replay->time_column = NO_COLUMN;
    for (size_t column = 0; column < header->count; column++) {
        const char *name = header->items[column];
        if (*name && !check_name(&replay->sheet, column, error))
            return false;
        if (text_same(name, "kind")) {
            replay->kind_column = column;
        } else if (text_same(name, "time")) {
            replay->time_column = column;
        } else if (*name) {
            replay->columns[registers->count] = column;
            registers->counters[registers->count++].name = name;
        }
    }
    return registers->count > 0 ||
           error_set(error, "%s: line %" PRIu64 " names no event", replay->sheet.feed.reader.label,
                     replay->sheet.header_line);
}

static void note_caveats(const struct source *source, const char *name)
{
    const struct model_event *event = source->model ? source->model->events : NULL;
    for (; event && event->name; event++)
        if (event->note && text_same(event->name, name))
            notes_add(source->notes, "%s: %s", name, event->note);
}

static bool select_counters(struct replay *replay, struct error *error)
{
    struct source *source = replay->source;
    size_t count = replay->registers.count;
    const char **names = ARENA_NEW(source->arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        names[i] = replay->registers.counters[i].name;
    names[count] = "duration_time";
    struct offer offer = {.giver = "the log", .names = names, .default_count = count};
    offer.count = count + (replay->time_column != NO_COLUMN);
    replay->picks = offer_select(source, &offer, error);
    replay->measure_count = source->measures.count;
    for (size_t i = 0; replay->picks && i < replay->measure_count; i++) {
        if (replay->picks[i] < count) {
            replay->registers.counters[replay->picks[i]].wanted = true;
            note_caveats(source, names[replay->picks[i]]);
        } else if (replay->picks[i] == count) {
            source->measures.items[i]->unit = "ns";
            replay->needs_time = true;
        }
    }
    return replay->picks != NULL;
}

static bool prepare_intervals(struct replay *replay, struct error *error)
{
    const struct source *source = replay->source;
    replay->interval_end = source->job->interval;
    replay->needs_time |= replay->interval_end > 0;
    replay->reported = ARENA_NEW(source->arena, uint64_t, replay->measure_count);
    if (!replay->needs_time || replay->time_column != NO_COLUMN)
        return true;
    error_set(error, "--print-interval needs a log with a column named time");
    return error_remedy(error, "add one, in seconds, or leave out the option");
}

static bool replay_open(struct source *source, struct error *error)
{
    struct registers registers = {0};
    if (!choose_width(source, &registers, error))
        return false;
    struct replay *replay = ARENA_NEW(source->arena, struct replay, 1);
    source->state = replay;
    replay->source = source;
    replay->registers = registers;
    const struct sheet *sheet = &replay->sheet;
    if (!sheet_open(&replay->sheet, source, error) || !read_header(replay, error))
        return false;
    if (sheet->title_lines > 0)
        notes_add(source->notes, "took line %" PRIu64 " of %s for the header, below a title",
                  sheet->header_line, sheet->feed.reader.label);
    return select_counters(replay, error) && prepare_intervals(replay, error);
}

static struct reading *add_total(const struct replay *replay, size_t measure, struct batch *batch)
{
    struct reading *reading = batch_add(batch, measure);
    size_t pick = replay->picks[measure];
    if (pick == NOT_OFFERED) {
        reading->quality = QUALITY_UNSUPPORTED;
    } else if (pick == replay->registers.count) {
        reading->count.raw = replay->elapsed;
    } else if (replay->registers.counters[pick].stepped) {
        reading->count.raw = counter_total(&replay->registers.counters[pick]);
    } else {
        reading->quality = QUALITY_NOT_COUNTED;
        reading->reason = "the log has no reading after its first value";
    }
    return reading;
}

/* No interval is negative, so what a rollback takes from an earlier one waits for the next. */
static void end_interval(struct replay *replay)
{
    const struct source *source = replay->source;
    struct arena scratch = {0};
    struct batch batch = {.arena = &scratch};
    for (size_t i = 0; i < replay->measure_count; i++) {
        struct count *count = &add_total(replay, i, &batch)->count;
        count->raw -= MIN(count->raw, replay->reported[i]);
        replay->reported[i] += count->raw;
    }
    if (source->listener.interval)
        source->listener.interval(source->listener.context, &batch,
                                  (double)replay->elapsed / NS_PER_SECOND);
    arena_release(&scratch);
    uint64_t length = source->job->interval;
    replay->interval_end = (replay->elapsed / length + 1) * length;
    replay->interval_is_open = false;
}

static bool read_time(struct replay *replay, struct error *error)
{
    uint64_t time = 0;
    if (!cell_to_time(sheet_cell(&replay->sheet, replay->time_column), &time, error))
        return false;
    if (!replay->has_started)
        replay->start_time = time;
    replay->has_started = true;
    if (time < replay->start_time + replay->elapsed) {
        error_set(error, "the time goes back");
        return error_remedy(error, "sort the rows by time");
    }
    replay->elapsed = time - replay->start_time;
    return true;
}

static bool read_registers(struct replay *replay, struct error *error)
{
    const struct sheet *sheet = &replay->sheet;
    for (size_t i = 0; i < replay->registers.count; i++) {
        struct log_counter *counter = &replay->registers.counters[i];
        const char *cell = sheet_cell(sheet, replay->columns[i]);
        counter->in_dump =
            *cell && cell_to_register(cell, sheet->separator, &counter->dumped, error);
        if (*cell && !counter->in_dump && counter->wanted)
            return sheet_blame(sheet, replay->columns[i], error);
    }
    return true;
}

static bool take_row(struct replay *replay, struct error *error)
{
    const struct sheet *sheet = &replay->sheet;
    enum dump_kind kind = DUMP_READ;
    if (!cell_to_kind(sheet_cell(sheet, replay->kind_column), &kind, error))
        return sheet_blame(sheet, replay->kind_column, error);
    if (replay->needs_time && !read_time(replay, error))
        return sheet_blame(sheet, replay->time_column, error);
    if (!read_registers(replay, error))
        return false;
    size_t culprit = 0;
    return registers_take_dump(&replay->registers, kind, &culprit, error) ||
           sheet_blame(sheet, replay->columns[culprit], error);
}

static bool is_unfinished(const struct sheet *sheet)
{
    return sheet->feed.reader.lacks_line_end && !sheet->feed.rest;
}

/* A number that has lost its last digits looks like a wrap. */
static bool take_last_row(struct replay *replay, struct error *error)
{
    const struct log_counter *last = &replay->registers.counters[replay->registers.count - 1];
    uint64_t wraps = last->wraps;
    bool is_taken = take_row(replay, error);
    if (last->wraps > wraps)
        notes_add(replay->source->notes,
                  "warning: the last line has no line end, and %s wraps in it; if the log was cut "
                  "off there, remove that line",
                  last->name);
    return is_taken;
}

static bool replay_run(struct source *source, const struct command *command, struct batch *batch,
                       struct outcome *outcome, struct error *error)
{
    (void)command;
    *outcome = (struct outcome){0};
    struct replay *replay = source->state;
    while (sheet_next_row(&replay->sheet, error)) {
        if (!(is_unfinished(&replay->sheet) ? take_last_row : take_row)(replay, error))
            return false;
        replay->interval_is_open = source->job->interval > 0;
        if (replay->interval_is_open && replay->elapsed >= replay->interval_end)
            end_interval(replay);
    }
    if (replay->sheet.failed)
        return false;
    if (replay->interval_is_open)
        end_interval(replay);
    for (size_t i = 0; i < replay->measure_count; i++)
        add_total(replay, i, batch);
    registers_explain(&replay->registers, source->notes);
    return true;
}

static void replay_close(struct source *source)
{
    struct replay *replay = source->state;
    if (replay)
        sheet_close(&replay->sheet);
}

const struct source_ops replay_source = {"replay",
                                         CAN_CHOOSE_EVENTS | CAN_KEEP_TIME | CAN_GO_TOP_DOWN,
                                         replay_open, replay_run, replay_close};
