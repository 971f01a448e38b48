#include "pfcount/result/merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/derive.h"
#include "pfcount/result/pairing.h"

enum {
    MOST_RANGES_NAMED = 20
};

struct part {
    const char *label;
    long rank; /* -1 if it was not started by a launcher. */
    struct rows rows;
};

struct merger {
    struct result *result;
    struct part *parts;
    size_t count;
    struct names metric_names;
};

struct merger *merger_new(struct result *result)
{
    struct merger *merger = ARENA_NEW(result->arena, struct merger, 1);
    merger->result = result;
    merger->metric_names.arena = result->arena;
    return merger;
}

static const char *copy(struct arena *arena, const char *text)
{
    return text ? arena_strdup(arena, text) : NULL;
}

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static void copy_command(struct arena *arena, struct command *command)
{
    struct strings words = {0};
    for (const char *const *word = command->argv; word && *word; word++)
        *ARENA_PUSH(arena, words.items, words.count) = arena_strdup(arena, *word);
    *ARENA_PUSH(arena, words.items, words.count) = NULL;
    command->argv = words.items;
    command->line = copy(arena, command->line);
}

static void adopt_first(struct result *result, const struct result *part)
{
    struct arena *arena = result->arena;
    result->source = copy(arena, part->source);
    result->model = copy(arena, part->model);
    result->scope = copy(arena, part->scope);
    result->date = part->date;
    result->host = (struct host){
        .name = copy(arena, part->host.name),
        .kernel = copy(arena, part->host.kernel),
        .architecture = copy(arena, part->host.architecture),
        .cpu = copy(arena, part->host.cpu),
        .cpu_count = part->host.cpu_count,
        .rank = -1,
        .rank_count = part->host.rank_count,
    };
    result->command_count = part->command_count;
    result->commands = ARENA_NEW(arena, struct command_result, part->command_count);
    for (size_t i = 0; i < part->command_count; i++) {
        result->commands[i] = part->commands[i];
        copy_command(arena, &result->commands[i].command);
    }
}

static const char *mismatch(const struct merger *merger, const struct result *part)
{
    const struct result *result = merger->result;
    if (differ(result->source, part->source))
        return "source";
    if (differ(result->model, part->model))
        return "CPU model";
    if (differ(result->scope, part->scope))
        return "scope";
    if (result->command_count != part->command_count)
        return "number of commands";
    bool same_launch = (merger->parts[0].rank < 0) == (part->host.rank < 0) &&
                       result->host.rank_count == part->host.rank_count;
    return same_launch ? NULL : "number of ranks";
}

static bool check_match(const struct merger *merger, const char *label, const struct result *part,
                        struct error *error)
{
    const char *what = mismatch(merger, part);
    if (!what)
        return true;
    error_set(error, "%s and %s differ in their %s", merger->parts[0].label, label, what);
    return error_remedy(error, "merge the files of one job only; to compare, use --baseline");
}

static void merge_host(struct result *result, const struct host *host)
{
    if (differ(result->host.name, host->name))
        result->host.name = NULL;
    if (differ(result->host.kernel, host->kernel))
        result->host.kernel = NULL;
    if (differ(result->host.cpu, host->cpu)) {
        result->host.cpu = "several";
        notes_add(result->notes, "the results are from several CPU models");
    }
}

/* The job takes as long as its slowest rank, and fails if any rank does. */
static void merge_outcome(struct outcome *sum, const struct outcome *part)
{
    sum->exit_status = sum->exit_status ? sum->exit_status : part->exit_status;
    sum->real_time = MAX(sum->real_time, part->real_time);
    sum->user_time += part->user_time;
    sum->system_time += part->system_time;
}

static void merge_notes(struct notes *notes, const char *label, const struct result *part)
{
    notes_append(notes, part->notes);
    for (size_t i = 0; i < part->command_count; i++)
        if (part->commands[i].outcome.exit_status != 0)
            notes_add(notes, "the command of %s ended with status %d", label,
                      part->commands[i].outcome.exit_status);
}

static bool merge_metric(struct merger *merger, const char *label, const struct metric *metric,
                         struct error *error)
{
    struct arena *arena = merger->result->arena;
    struct metrics *metrics = &merger->result->metrics;
    size_t number = names_add(&merger->metric_names, metric->name);
    if (number < metrics->count)
        return !differ(metrics->items[number].formula, metric->formula) ||
               error_set(error, "%s has another formula for %s than the files before it", label,
                         metric->name);
    struct metric *kept = ARENA_PUSH(arena, metrics->items, metrics->count);
    if (!metric_define(arena, copy(arena, metric->name), copy(arena, metric->formula), kept, error))
        return false;
    kept->unit = copy(arena, metric->unit);
    kept->is_share = metric->is_share;
    return true;
}

static void copy_row(struct arena *arena, struct row *to, const struct row *from, const char *place)
{
    *to = *from;
    to->event = copy(arena, from->event);
    to->unit = copy(arena, from->unit);
    to->reason = copy(arena, from->reason);
    to->remark = copy(arena, from->remark);
    to->place = place;
    to->comparison = NULL;
    to->runs = ARENA_NEW(arena, long double, from->run_count);
    memcpy(to->runs, from->runs, from->run_count * sizeof *from->runs);
}

static void keep_part(struct merger *merger, const char *label, const struct result *part)
{
    struct arena *arena = merger->result->arena;
    struct part *kept = ARENA_PUSH(arena, merger->parts, merger->count);
    *kept = (struct part){.label = label, .rank = part->host.rank};
    const char *place = kept->rank < 0 ? label : arena_printf(arena, "rank%ld", kept->rank);
    struct rows totals = aggregate_result(part->arena, part);
    for (size_t i = 0; i < totals.count; i++)
        if (!row_is_interval(&totals.items[i]))
            copy_row(arena, rows_add(arena, &kept->rows, NULL), &totals.items[i], place);
}

bool merger_add(struct merger *merger, const char *label, const struct result *part,
                struct error *error)
{
    struct result *result = merger->result;
    if (merger->count == 0)
        adopt_first(result, part);
    else if (!check_match(merger, label, part, error))
        return false;
    for (size_t i = 0; merger->count > 0 && i < part->command_count; i++)
        merge_outcome(&result->commands[i].outcome, &part->commands[i].outcome);
    for (size_t i = 0; i < part->metrics.count; i++)
        if (!merge_metric(merger, label, &part->metrics.items[i], error))
            return false;
    merge_host(result, &part->host);
    keep_part(merger, label, part);
    merge_notes(result->notes, label, part);
    return true;
}

static int by_rank(const void *left, const void *right)
{
    const struct part *a = left;
    const struct part *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return strverscmp(a->label, b->label);
}

static bool check_duplicates(const struct merger *merger, struct error *error)
{
    for (const struct part *part = merger->parts + 1; part < merger->parts + merger->count;
         part++) {
        if (part->rank != part[-1].rank)
            continue;
        if (strcmp(part->label, part[-1].label) == 0)
            return error_set(error, "%s is given twice", part->label);
        if (part->rank >= 0) {
            error_set(error, "%s and %s are both rank %ld", part[-1].label, part->label,
                      part->rank);
            return error_remedy(error, "leave out the one that is from another job");
        }
    }
    return true;
}

/* As "2, 5-7"; NULL if none is missing. */
static const char *missing_ranks(const struct merger *merger, long rank_count)
{
    struct arena *arena = merger->result->arena;
    struct strings ranges = {0};
    for (size_t i = 0; i <= merger->count && ranges.count <= MOST_RANGES_NAMED; i++) {
        long first = i > 0 ? merger->parts[i - 1].rank + 1 : 0;
        long last = (i < merger->count ? merger->parts[i].rank : rank_count) - 1;
        if (first > last)
            continue;
        const char *range = first == last ? arena_printf(arena, "%ld", first)
                                          : arena_printf(arena, "%ld-%ld", first, last);
        *ARENA_PUSH(arena, ranges.items, ranges.count) = range;
    }
    if (ranges.count > MOST_RANGES_NAMED)
        ranges.items[MOST_RANGES_NAMED] = "...";
    return ranges.count > 0 ? text_join(arena, ranges.items, ranges.count, ", ") : NULL;
}

/* Sets how many parts a whole job has. */
static bool check_complete(const struct merger *merger, bool skip_missing, size_t *whole,
                           struct error *error)
{
    long highest = merger->parts[merger->count - 1].rank;
    long rank_count = MAX(merger->result->host.rank_count, highest + 1);
    *whole = highest < 0 ? merger->count : (size_t)rank_count;
    const char *missing = highest < 0 ? NULL : missing_ranks(merger, rank_count);
    if (!missing)
        return true;
    bool one = *whole - merger->count == 1;
    error_set(error, "%s %s of %ld %s missing", one ? "rank" : "ranks", missing, rank_count,
              one ? "is" : "are");
    if (!skip_missing)
        return error_remedy(error, "give every rank's file, or use --skip-missing");
    notes_add(merger->result->notes, "%s", error->cause);
    return true;
}

static struct rows gather_rows(const struct merger *merger)
{
    struct arena scratch = {0};
    struct rows rows = {0};
    for (const struct part *part = merger->parts; part < merger->parts + merger->count; part++)
        for (size_t i = 0; i < part->rows.count; i++)
            *rows_add(&scratch, &rows, NULL) = part->rows.items[i];
    rows_regroup(merger->result->arena, &rows);
    arena_release(&scratch);
    return rows;
}

static void sum_parts(struct result *result, size_t whole)
{
    struct rows sums = aggregate_events(result->arena, &result->rows, whole);
    for (size_t i = 0; i < sums.count; i++)
        if (whole > 1 && text_same(sums.items[i].event, "duration_time"))
            notes_add(result->notes, "duration_time is summed like any event, so a metric over it "
                                     "is a rate for one rank, not for the job");
    result->rows = derive_metrics(result->arena, &result->metrics, &sums, result->notes);
}

bool merger_finish(struct merger *merger, const struct request *request, struct error *error)
{
    size_t whole = 0;
    qsort(merger->parts, merger->count, sizeof *merger->parts, by_rank);
    if (!check_duplicates(merger, error) ||
        !check_complete(merger, request->skip_missing, &whole, error))
        return false;
    merger->result->rows = gather_rows(merger);
    if (request->aggregate)
        sum_parts(merger->result, whole);
    else
        aggregate_balances(merger->result);
    return true;
}
