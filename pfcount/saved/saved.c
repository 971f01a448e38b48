#include "pfcount/saved/saved.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "base/limits.h"
#include "base/text.h"
#include "pfcount/result/pairing.h"
#include "pfcount/result/runs.h"
#include "pfcount/saved/document.h"

struct loader {
    struct reader reader;
    struct result *result;
    struct pairing pairing; /* Numbers the rows in their order, once there are comparisons. */
};

static size_t read_command_index(struct loader *loader, const json_t *object)
{
    int64_t last = (int64_t)MAX(loader->result->command_count, 1) - 1;
    return (size_t)reader_whole(&loader->reader, object, "command", last, 0);
}

/* The position of the field's text among `count` names; `fallback` if it is absent. */
static int read_choice(struct reader *reader, const json_t *object, const char *key,
                       const char *const *names, int count, int fallback)
{
    const char *text = reader_text(reader, object, key);
    for (int i = 0; text && i < count; i++)
        if (text_same(text, names[i]))
            return i;
    if (text)
        reader_fail(reader, "\"%s\" is '%s', which is unknown", key, text);
    return fallback;
}

static enum quality read_quality(struct reader *reader, const json_t *object)
{
    const char *names[QUALITY_DENIED + 1];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = quality_name((enum quality)i);
    return (enum quality)read_choice(reader, object, "quality", names, COUNT_OF(names),
                                     QUALITY_EXACT);
}

static void read_command(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    struct command_result *command =
        ARENA_PUSH(reader->arena, result->commands, result->command_count);
    const json_t *words = reader_list(reader, object, "argv");
    const char **argv = ARENA_NEW(reader->arena, const char *, json_array_size(words) + 1);
    for (size_t i = 0; i < json_array_size(words); i++)
        argv[i] = reader_item_text(reader, json_array_get(words, i), "argv");
    command->command = (struct command){argv, reader_text(reader, object, "line")};
    command->run_count = (size_t)reader_whole(reader, object, "run_count", INT_MAX, 1);
    command->outcome = (struct outcome){
        .exit_status = (int)reader_whole(reader, object, "exit_status", UCHAR_MAX, 0),
        .real_time = (uint64_t)reader_whole(reader, object, "real_time", INT64_MAX, 0),
        .user_time = (uint64_t)reader_whole(reader, object, "user_time", INT64_MAX, 0),
        .system_time = (uint64_t)reader_whole(reader, object, "system_time", INT64_MAX, 0),
    };
}

/* `value` has the last word: a single run is that value, whatever `runs` says. */
static void read_runs(struct reader *reader, const json_t *object, struct row *row)
{
    const json_t *runs = reader_list(reader, object, "runs");
    long double value = row->value;
    row->run_count = MAX(json_array_size(runs), 1);
    row->runs = ARENA_NEW(reader->arena, long double, row->run_count);
    for (size_t i = 0; i < row->run_count; i++) {
        long double run = reader_item_number(reader, json_array_get(runs, i), "runs");
        row->runs[i] = row->run_count == 1 || isnan(value) ? value : run;
    }
    runs_summarise(row);
    if (isnan(row->value) && !isnan(value))
        reader_fail(reader, "it has a value, but none of its runs has");
    row->value = value;
    /* Saved runs are rounded, so what was saved is nearer than what they give. */
    long double stddev = reader_number(reader, object, "stddev");
    long double median = reader_number(reader, object, "median");
    row->stddev = isnan(row->stddev) || !(stddev >= 0) ? row->stddev : stddev;
    row->median = isnan(row->stddev) || isnan(median) ? row->median : median;
}

static void read_row(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    struct row *row =
        rows_add(reader->arena, &loader->result->rows, reader_needed_text(reader, object, "event"));
    if (!json_object_get(object, "value"))
        reader_fail(reader, "\"value\" is missing");
    row->quality = read_quality(reader, object);
    row->value = quality_has_value(row->quality) ? reader_number(reader, object, "value") : NAN;
    if (isnan(row->value))
        row->quality = quality_weaker(row->quality, QUALITY_NOT_COUNTED);
    row->unit = reader_text(reader, object, "unit");
    row->raw = reader_number(reader, object, "raw");
    row->coverage = reader_number(reader, object, "coverage");
    row->command = read_command_index(loader, object);
    row->place = reader_text(reader, object, "place");
    row->time = reader_number(reader, object, "time");
    row->running_time = (uint64_t)reader_whole(reader, object, "running_time", INT64_MAX, 0);
    row->spread = reader_number(reader, object, "spread");
    row->reason = reader_text(reader, object, "reason");
    row->remark = reader_text(reader, object, "remark");
    row->is_metric = reader_flag(object, "metric");
    row->may_be_missing = true;
    read_runs(reader, object, row);
}

static void read_input(struct loader *loader, const json_t *object)
{
    read_row(loader, object);
    loader->result->rows.items[loader->result->rows.count - 1].hidden = true;
}

static void read_metric(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    struct metrics *metrics = &loader->result->metrics;
    const char *name = reader_needed_text(reader, object, "name");
    const char *formula = reader_needed_text(reader, object, "formula");
    if (metrics->count == MAX_METRICS)
        reader_fail(reader, "there are more than the limit of %d", MAX_METRICS);
    struct metric *metric = ARENA_PUSH(reader->arena, metrics->items, metrics->count);
    if (!reader->failed)
        reader->failed = !metric_define(reader->arena, name, formula, metric, reader->error);
    metric->unit = reader_text(reader, object, "unit");
    metric->is_share = reader_flag(object, "share");
}

/* The row that a comparison is about, or NULL. */
static struct row *compared_row(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    struct row key = {
        .event = reader_needed_text(reader, object, "event"),
        .is_metric = reader_flag(object, "metric"),
        .time = NAN,
    };
    size_t command = read_command_index(loader, object);
    size_t number =
        pairing_number(&loader->pairing, &key, command, reader_text(reader, object, "place"));
    return number < loader->result->rows.count ? &loader->result->rows.items[number] : NULL;
}

/* JSON has no infinity, so a change from a baseline of 0 was written as null. */
static void restore_infinities(struct comparison *comparison)
{
    if (comparison->baseline != 0 || !isnan(comparison->change))
        return;
    comparison->change = copysignl(INFINITY, comparison->row->value);
    if (comparison->verdict != VERDICT_SAME)
        comparison->low = comparison->high = comparison->change;
}

static void read_comparison(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    struct row *row = compared_row(loader, object);
    if (!row)
        return;
    const char *against = reader_text(reader, object, "against");
    result->against_baseline = !against || strcmp(against, "command") != 0;
    row->comparison = &result->comparisons[result->comparison_count++];
    *row->comparison = (struct comparison){
        .row = row,
        .baseline = reader_number(reader, object, "baseline"),
        .change = reader_number(reader, object, "change"),
        .low = reader_number(reader, object, "low"),
        .high = reader_number(reader, object, "high"),
        .limit = reader_number(reader, object, "limit"),
        .quality = read_quality(reader, object),
        .verdict = (enum verdict)read_choice(reader, object, "verdict", verdict_names,
                                             COUNT_OF(verdict_names), VERDICT_SAME),
        .gate = (enum gate)read_choice(reader, object, "gate", gate_names, COUNT_OF(gate_names),
                                       GATE_NONE),
    };
    restore_infinities(row->comparison);
}

static void read_gap(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    const json_t *list = reader_list(reader, object, "candidates");
    struct candidate *candidates =
        ARENA_NEW(reader->arena, struct candidate, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        candidates[i].cause = reader_needed_text(reader, json_array_get(list, i), "cause");
        candidates[i].count = reader_number(reader, json_array_get(list, i), "count");
    }
    *ARENA_PUSH(reader->arena, loader->result->gaps, loader->result->gap_count) = (struct gap){
        .hardware_event = reader_needed_text(reader, object, "hardware_event"),
        .simulated_event = reader_needed_text(reader, object, "simulated_event"),
        .command = read_command_index(loader, object),
        .hardware = reader_number(reader, object, "hardware"),
        .simulated = reader_number(reader, object, "simulated"),
        .difference = reader_number(reader, object, "gap"),
        .share = reader_number(reader, object, "share"),
        .unexplained = reader_number(reader, object, "unexplained"),
        .candidates = candidates,
        .candidate_count = json_array_size(list),
    };
}

static void read_balance(struct loader *loader, const json_t *object)
{
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    *ARENA_PUSH(reader->arena, result->balances, result->balance_count) = (struct balance){
        .event = reader_needed_text(reader, object, "event"),
        .command = read_command_index(loader, object),
        .min = reader_number(reader, object, "min"),
        .min_place = reader_text(reader, object, "min_place"),
        .mean = reader_number(reader, object, "mean"),
        .max = reader_number(reader, object, "max"),
        .max_place = reader_text(reader, object, "max_place"),
        .imbalance = reader_number(reader, object, "imbalance"),
    };
}

static void read_note(struct loader *loader, const json_t *item)
{
    notes_add(loader->result->notes, "%s", reader_item_text(&loader->reader, item, "note"));
}

static void read_each(struct loader *loader, const json_t *root, const char *key,
                      void (*read)(struct loader *, const json_t *))
{
    const json_t *list = reader_list(&loader->reader, root, key);
    for (size_t i = 0; i < json_array_size(list) && !loader->reader.failed; i++) {
        read(loader, json_array_get(list, i));
        if (loader->reader.failed)
            error_context(loader->reader.error, "%s[%zu]", key, i);
    }
}

static void read_comparisons(struct loader *loader, const json_t *root)
{
    struct result *result = loader->result;
    size_t count = json_array_size(reader_list(&loader->reader, root, "comparisons"));
    if (count == 0)
        return;
    struct arena scratch = {0};
    loader->pairing = pairing_new(&scratch);
    for (const struct row *row = result->rows.items; row < result->rows.items + result->rows.count;
         row++)
        pairing_number(&loader->pairing, row, row->command, row->place);
    pairing_next_pass(&loader->pairing);
    result->comparisons = ARENA_NEW(result->arena, struct comparison, count);
    read_each(loader, root, "comparisons", read_comparison);
    arena_release(&scratch);
}

static int64_t read_date(struct reader *reader, const json_t *root)
{
    const char *text = reader_text(reader, root, "date");
    struct tm parts = {0};
    return text && strptime(text, "%Y-%m-%dT%H:%M:%SZ", &parts) ? timegm(&parts) : 0;
}

static void read_origin(struct reader *reader, const json_t *root, struct result *result)
{
    const json_t *host = json_object_get(root, "host");
    result->source = reader_needed_text(reader, root, "source");
    result->model = reader_text(reader, root, "model");
    result->scope = reader_text(reader, root, "scope");
    result->date = read_date(reader, root);
    result->host = (struct host){
        .name = reader_text(reader, host, "name"),
        .kernel = reader_text(reader, host, "kernel"),
        .architecture = reader_text(reader, host, "architecture"),
        .cpu = reader_text(reader, host, "cpu"),
        .cpu_count = (long)reader_whole(reader, host, "cpu_count", INT_MAX, 0),
        .rank = (long)reader_whole(reader, host, "rank", INT_MAX - 1, -1),
        .rank_count = (long)reader_whole(reader, host, "rank_count", INT_MAX, -1),
    };
}

static bool check_version(const json_t *root, struct error *error)
{
    double version = json_number_value(json_object_get(root, "version"));
    if (version > SAVED_VERSION) {
        error_set(error, "its format is version %g, and this pfcount reads version %d", version,
                  SAVED_VERSION);
        return error_remedy(error, "use a later pfcount");
    }
    if (version == SAVED_VERSION && json_is_array(json_object_get(root, "results")))
        return true;
    error_set(error, "it is JSON, but not a result: it needs \"version\": %d and \"results\"",
              SAVED_VERSION);
    return error_remedy(error, "save one with --format json -o FILE");
}

static bool read_document(const json_t *root, struct result *result, struct error *error)
{
    struct loader loader = {.reader = {.arena = result->arena, .error = error}, .result = result};
    read_origin(&loader.reader, root, result);
    read_each(&loader, root, "commands", read_command);
    read_each(&loader, root, "results", read_row);
    read_each(&loader, root, "inputs", read_input);
    rows_regroup(result->arena, &result->rows);
    read_each(&loader, root, "metrics", read_metric);
    read_comparisons(&loader, root);
    read_each(&loader, root, "gaps", read_gap);
    read_each(&loader, root, "balance", read_balance);
    read_each(&loader, root, "notes", read_note);
    return !loader.reader.failed;
}

bool saved_parse(const char *text, size_t size, struct result *result, struct error *error)
{
    json_t *root = document_load(text, size, error);
    bool read = root && check_version(root, error) && read_document(root, result, error);
    json_decref(root);
    return read;
}
