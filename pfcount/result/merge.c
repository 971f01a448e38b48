#include "pfcount/result/merge.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "pfcount/measure/pairing.h"
#include "pfcount/result/copy.h"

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
};

struct merger *merger_new(struct result *result)
{
    struct merger *merger = ARENA_NEW(result->arena, struct merger, 1);
    merger->result = result;
    return merger;
}

static void adopt_first(struct result *result, const struct result *part)
{
    copy_origin(result, part);
    result->host.rank = -1;
    for (size_t i = 0; i < part->case_count; i++)
        copy_case(result, &part->cases[i]);
}

static const char *mismatch(const struct merger *merger, const struct result *part)
{
    const struct result *result = merger->result;
    /* Each rank may have CPUs of its own. */
    struct scope scope = part->scope;
    scope.cpus = result->scope.cpus;
    if (!text_agrees(result->source, part->source))
        return "source";
    if (!text_agrees(result->model, part->model))
        return "CPU model";
    if (!scopes_agree(&result->scope, &scope))
        return arena_printf(part->arena, "scope: '%s' and '%s'",
                            scope_full_words(part->arena, &result->scope),
                            scope_full_words(part->arena, &part->scope));
    if (!text_agrees(simulator_words(part->arena, &result->simulator),
                     simulator_words(part->arena, &part->simulator)))
        return "simulator";
    if (result->case_count != part->case_count)
        return "number of commands";
    for (size_t i = 0; i < part->case_count; i++)
        if (!text_equal(result->cases[i].command.name, part->cases[i].command.name))
            return "cases' names";
    bool same_launch = (merger->parts[0].rank < 0) == (part->host.rank < 0) &&
                       result->host.rank_count == part->host.rank_count;
    return same_launch ? NULL : "number of ranks";
}

static bool refuse_part(const struct merger *merger, const char *label, const char *what,
                        struct error *error)
{
    error_set(error, "%s and %s differ in their %s", merger->parts[0].label, label, what);
    return error_remedy(error, "merge the files of one job only; to compare, use --baseline");
}

static void merge_host(struct result *result, const struct host *host)
{
    if (!text_agrees(result->host.name, host->name))
        result->host.name = NULL;
    if (!text_agrees(result->host.kernel, host->kernel))
        result->host.kernel = NULL;
    if (!hosts_have_one_cpu_model(&result->host, host)) {
        result->host.cpu = "several";
        result->host.cpu_vendor = NULL;
        notes_add(result->notes, "the results are from several CPU models");
    }
}

/* Machines that differ have none in common. */
static void merge_topology(struct topology *common, const struct topology *own)
{
    if (common->count != own->count ||
        (own->count > 0 && memcmp(common->seats, own->seats, own->count * sizeof *own->seats) != 0))
        *common = (struct topology){0};
}

/* The job takes as long as its slowest rank, and fails if any rank does. */
static void merge_case(struct arena *arena, struct case_result *sum, const struct case_result *part)
{
    sum->exit_status = sum->exit_status ? sum->exit_status : part->exit_status;
    sum->error = sum->error ? sum->error : text_copy(arena, part->error);
    sum->real_time = MAX(sum->real_time, part->real_time);
    sum->failed_runs = MAX(sum->failed_runs, part->failed_runs);
    sum->saw_threads |= part->saw_threads;
    sum->user_time += part->user_time;
    sum->system_time += part->system_time;
}

static void merge_endings(struct result *result, const char *label, const struct result *part)
{
    for (size_t i = 0; i < part->case_count; i++)
        if (part->cases[i].exit_status != 0)
            notes_add(result->notes, "the command of %s ended with status %d", label,
                      part->cases[i].exit_status);
    for (size_t i = 0; i < part->ending_count; i++) {
        struct ending *ending = ARENA_PUSH(result->arena, result->endings, result->ending_count);
        *ending = part->endings[i];
        ending->rank = MAX(ending->rank, part->host.rank);
        if (ending->end == END_TIMED_OUT && part->case_count > 0)
            notes_add(result->notes, "the command of %s was cut short by --session-timeout", label);
    }
}

static bool check_measure(const struct merger *merger, const char *label, struct arena *scratch,
                          const struct measure *measure, struct partner partner,
                          struct error *error)
{
    if (partner.namesake)
        return refuse_part(merger, label,
                           arena_printf(scratch, "%s, which one counted %s and the other %s",
                                        measure->label,
                                        measure_difference(scratch, partner.namesake, measure),
                                        measure_difference(scratch, measure, partner.namesake)),
                           error);
    return !measure->metric || !partner.same || !partner.same->metric ||
           text_equal(metric_written_out(scratch, measure->metric),
                      partner.same->metric->formula) ||
           error_set(error, "%s has another formula for %s than the files before it", label,
                     measure->label);
}

/* For each of the part's measures, that of the merged result; NULL on an error. */
static struct partner *merge_measures(struct merger *merger, const char *label,
                                      const struct result *part, struct error *error)
{
    const struct measures *measures = &part->measures;
    struct partner *partners = measures_pair(part->arena, measures, &merger->result->measures);
    for (size_t i = 0; i < measures->count; i++) {
        if (!check_measure(merger, label, part->arena, measures->items[i], partners[i], error))
            return NULL;
        if (!partners[i].same)
            partners[i].same = copy_measure(merger->result, measures->items[i]);
    }
    return partners;
}

static void add_origin(struct atlas *atlas, const struct part *part, struct point *point)
{
    uint32_t *inner = &point->at[AXIS_PART];
    struct arena scratch = {0};
    if (part->rank >= 0)
        point->at[AXIS_RANK] = coordinate_of((size_t)part->rank);
    else if (*inner)
        *inner = atlas_add(
            atlas, arena_printf(&scratch, "%s %s", part->label, atlas_label(atlas, *inner)->text));
    else
        *inner = atlas_add(atlas, part->label);
    arena_release(&scratch);
}

static void keep_rows(struct merger *merger, const char *label, const struct result *part,
                      const struct partner *partners)
{
    struct arena *arena = merger->result->arena;
    struct part *kept = ARENA_PUSH(arena, merger->parts, merger->count);
    *kept = (struct part){.label = label, .rank = part->host.rank};
    for (size_t i = 0; i < part->rows.count; i++) {
        const struct row *from = &part->rows.items[i];
        struct row *row = copy_row(arena, &kept->rows, from, partners[from->measure->index].same);
        add_origin(part->atlas, kept, &row->point);
    }
}

bool merger_add(struct merger *merger, const char *label, const struct result *part,
                struct error *error)
{
    struct result *result = merger->result;
    if (merger->count == 0)
        adopt_first(result, part);
    else if (mismatch(merger, part))
        return refuse_part(merger, label, mismatch(merger, part), error);
    const struct partner *partners = merge_measures(merger, label, part, error);
    if (!partners)
        return false;
    for (size_t i = 0; merger->count > 0 && i < part->case_count; i++)
        merge_case(result->arena, &result->cases[i], &part->cases[i]);
    merge_host(result, &part->host);
    merge_topology(&result->topology, &part->topology);
    result->has_trimmed_intervals |= part->has_trimmed_intervals;
    keep_rows(merger, label, part, partners);
    notes_append(result->notes, part->notes);
    merge_endings(result, label, part);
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
        strings_add(arena, &ranges, range);
    }
    if (ranges.count > MOST_RANGES_NAMED)
        ranges.items[MOST_RANGES_NAMED] = "...";
    return ranges.count > 0 ? strings_join(arena, ranges, ", ") : NULL;
}

static bool check_complete(const struct merger *merger, bool skip_missing, struct error *error)
{
    long highest = merger->parts[merger->count - 1].rank;
    long rank_count = MAX(merger->result->host.rank_count, highest + 1);
    const char *missing = highest < 0 ? NULL : missing_ranks(merger, rank_count);
    if (!missing)
        return true;
    bool one = (size_t)rank_count - merger->count == 1;
    error_set(error, "%s %s of %ld %s missing", one ? "rank" : "ranks", missing, rank_count,
              one ? "is" : "are");
    if (!skip_missing)
        return error_remedy(error, "give every rank's file, or use --skip-missing");
    notes_add(merger->result->notes, "%s", error->cause);
    return true;
}

bool merger_finish(struct merger *merger, bool skip_missing, struct error *error)
{
    struct result *result = merger->result;
    qsort(merger->parts, merger->count, sizeof *merger->parts, by_rank);
    if (!check_duplicates(merger, error) || !check_complete(merger, skip_missing, error))
        return false;
    for (const struct part *part = merger->parts; part < merger->parts + merger->count; part++)
        for (size_t i = 0; i < part->rows.count; i++)
            rows_copy(result->arena, &result->rows, &part->rows.items[i]);
    rows_regroup(&result->rows);
    measures_bind_all(result->arena, &result->measures);
    return true;
}
