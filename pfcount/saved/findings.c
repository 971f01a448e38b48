#include "pfcount/saved/findings.h"

#include <math.h>
#include <string.h>

#include "pfcount/saved/rows.h"

struct findings_loader {
    struct reader reader;
    struct result *result;
    struct arena scratch;
    /* The totals that have no comparison yet, chained by what a comparison says of its row. */
    struct numbering keys;
    size_t *firsts, *nexts;
};

static struct key comparison_key(struct arena *arena, size_t case_index, bool is_metric,
                                 const char *event, const char *place)
{
    return key_of_text(arena_printf(arena, "%zu %d %zu %s%s", case_index, is_metric, strlen(event),
                                    event, place ? place : ""));
}

static void index_rows(struct findings_loader *loader)
{
    struct result *result = loader->result;
    result->comparisons = ARENA_NEW(result->arena, struct comparison, result->rows.count);
    loader->firsts = ARENA_NEW(&loader->scratch, size_t, result->rows.count);
    loader->nexts = ARENA_NEW(&loader->scratch, size_t, result->rows.count);
    for (size_t i = result->rows.count; i-- > 0;) {
        const struct row *row = &result->rows.items[i];
        if (row_is_interval(row))
            continue;
        struct arena scratch = {0};
        size_t known = loader->keys.count;
        size_t key =
            numbering_add(&loader->keys,
                          comparison_key(&scratch, row_case(row), measure_is_metric(row->measure),
                                         row->measure->label, result_place(&scratch, result, row)));
        loader->nexts[i] = key < known ? loader->firsts[key] : NO_NUMBER;
        loader->firsts[key] = i;
        arena_release(&scratch);
    }
}

/* The row that a comparison is about, or NULL. */
static struct row *take_row(struct findings_loader *loader, const struct node *object)
{
    struct reader *reader = &loader->reader;
    struct arena scratch = {0};
    if (!loader->firsts)
        index_rows(loader);
    size_t key = numbering_find(
        &loader->keys,
        comparison_key(&scratch, saved_read_case(reader, loader->result, object),
                       reader_flag(object, "metric"), reader_needed_text(reader, object, "event"),
                       reader_glance(reader, object, "place")));
    arena_release(&scratch);
    size_t row = key == NO_NUMBER ? NO_NUMBER : loader->firsts[key];
    if (row == NO_NUMBER)
        return NULL;
    loader->firsts[key] = loader->nexts[row];
    return &loader->result->rows.items[row];
}

/* JSON has no infinity, so a change from a baseline of 0 was written as null. */
static void restore_nulls(struct comparison *comparison)
{
    bool shows_a_change =
        comparison->verdict == VERDICT_HIGHER || comparison->verdict == VERDICT_LOWER;
    if (comparison->baseline == 0 && isnan(comparison->change)) {
        comparison->change = copysignl(INFINITY, comparison->row->value);
        if (shows_a_change)
            comparison->low = comparison->high = comparison->change;
    } else if (isnan(comparison->low) && comparison->baseline != 0) {
        /* Release 1.0 wrote "same" for these too. */
        comparison->verdict = VERDICT_UNKNOWN;
    }
}

static bool read_comparison(void *context, const struct node *object)
{
    struct findings_loader *loader = context;
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    struct row *row = take_row(loader, object);
    if (!row)
        return !reader->failed;
    const char *against = reader_glance(reader, object, "against");
    result->against_baseline = !against || strcmp(against, "command") != 0;
    row->comparison = &result->comparisons[result->comparison_count++];
    *row->comparison = (struct comparison){
        .row = row,
        .baseline = reader_number(reader, object, "baseline"),
        .change = reader_number(reader, object, "change"),
        .low = reader_number(reader, object, "low"),
        .high = reader_number(reader, object, "high"),
        .limit = reader_number(reader, object, "limit"),
        .quality = READER_CHOICE(reader, object, "quality", quality_names, QUALITY_EXACT),
        .verdict = READER_CHOICE(reader, object, "verdict", verdict_names, VERDICT_UNKNOWN),
        .gate = READER_CHOICE(reader, object, "gate", gate_names, GATE_NONE),
    };
    restore_nulls(row->comparison);
    return !reader->failed;
}

static bool read_move(void *context, const struct node *object)
{
    struct findings_loader *loader = context;
    struct reader *reader = &loader->reader;
    *ARENA_PUSH(reader->arena, loader->result->moves, loader->result->move_count) = (struct move){
        .baseline = reader_number(reader, object, "baseline"),
        .value = reader_number(reader, object, "value"),
        .event = reader_needed_text(reader, object, "event"),
        .function = reader_needed_text(reader, object, "function"),
        .object = reader_text(reader, object, "object"),
        .case_index = saved_read_case(reader, loader->result, object),
    };
    return !reader->failed;
}

static bool read_verdict(void *context, const struct node *object)
{
    struct findings_loader *loader = context;
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    bool is_ours = result->case_count == 0 || node_is(node_get(object, "command"), NODE_NUMBER);
    *ARENA_PUSH(reader->arena, result->verdicts, result->verdict_count) = (struct case_verdict){
        .rise = reader_number(reader, object, "change"),
        .name = reader_needed_text(reader, object, "case"),
        .reason = reader_text(reader, object, "reason"),
        .case_index = is_ours ? saved_read_case(reader, result, object) : NO_NUMBER,
        .standing = READER_CHOICE(reader, object, "result", standing_names, STANDING_COUNTED),
    };
    return !reader->failed;
}

static bool read_gap(void *context, const struct node *object)
{
    struct findings_loader *loader = context;
    struct reader *reader = &loader->reader;
    const struct node *list = reader_list(reader, object, "candidates");
    struct candidate *candidates = ARENA_NEW(reader->arena, struct candidate, node_count(list));
    const struct node *item = NULL;
    for (size_t i = 0; i < node_count(list); i++) {
        item = node_next(list, item);
        candidates[i].cause = reader_needed_text(reader, item, "cause");
        candidates[i].count = reader_number(reader, item, "count");
    }
    *ARENA_PUSH(reader->arena, loader->result->gaps, loader->result->gap_count) = (struct gap){
        .hardware_event = reader_needed_text(reader, object, "hardware_event"),
        .simulated_event = reader_needed_text(reader, object, "simulated_event"),
        .case_index = saved_read_case(reader, loader->result, object),
        .hardware = reader_number(reader, object, "hardware"),
        .simulated = reader_number(reader, object, "simulated"),
        .difference = reader_number(reader, object, "gap"),
        .share = reader_number(reader, object, "share"),
        .unexplained = reader_number(reader, object, "unexplained"),
        .candidates = candidates,
        .candidate_count = node_count(list),
    };
    return !reader->failed;
}

static bool read_balance(void *context, const struct node *object)
{
    struct findings_loader *loader = context;
    struct reader *reader = &loader->reader;
    struct result *result = loader->result;
    *ARENA_PUSH(reader->arena, result->balances, result->balance_count) = (struct balance){
        .event = reader_needed_text(reader, object, "event"),
        .case_index = saved_read_case(reader, result, object),
        .region = reader_text(reader, object, "region"),
        .min = reader_number(reader, object, "min"),
        .min_place = reader_text(reader, object, "min_place"),
        .mean = reader_number(reader, object, "mean"),
        .max = reader_number(reader, object, "max"),
        .max_place = reader_text(reader, object, "max_place"),
        .imbalance = reader_number(reader, object, "imbalance"),
    };
    return !reader->failed;
}

bool saved_read_findings(const struct document *document, struct result *result,
                         struct error *error)
{
    struct findings_loader loader = {.reader = {result->arena, error, false}, .result = result};
    loader.keys.arena = &loader.scratch;
    bool is_read = document_each(document, "comparisons", read_comparison, &loader, error) &&
                   document_each(document, "moves", read_move, &loader, error) &&
                   document_each(document, "verdicts", read_verdict, &loader, error) &&
                   document_each(document, "gaps", read_gap, &loader, error) &&
                   document_each(document, "balance", read_balance, &loader, error);
    arena_release(&loader.scratch);
    return is_read;
}
