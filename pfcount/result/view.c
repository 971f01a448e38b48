#include "pfcount/result/view.h"

#include "base/text.h"
#include "pfcount/result/aggregate.h"
#include "pfcount/result/derive.h"
#include "pfcount/result/names.h"

static void replace_rows(struct result *result, struct rows rows)
{
    result->rows = rows;
    result->balance_count = 0;
    result_forget_verdicts(result);
}

static bool check_saved(const struct names *saved, const char *event, struct error *error)
{
    if (names_find(saved, event) != NO_NAME)
        return true;
    for (size_t i = 0; i < saved->count; i++)
        if (metric_input_matches(event, saved->items[i]))
            return true;
    error_set(error, "it has no event %s", event);
    return error_remedy(error, "its events are: %s",
                        text_join(saved->arena, saved->items, saved->count, ", "));
}

static bool check_inputs(const struct metrics *added, const struct result *result,
                         struct error *error)
{
    struct names saved = {.arena = result->arena};
    for (size_t i = 0; i < result->rows.count; i++)
        if (!result->rows.items[i].is_metric)
            names_add(&saved, result->rows.items[i].event);
    for (size_t i = 0; i < added->count; i++) {
        const struct metric *metric = &added->items[i];
        for (size_t input = 0; input < metric->input_count; input++)
            if (!check_saved(&saved, metric->inputs[input], error))
                return error_context(error, "cannot compute %s", metric->name);
    }
    return true;
}

/* The saved metrics that are not replaced, then the added ones. */
static struct metrics all_metrics(const struct metrics *added, const struct result *result)
{
    struct names replaced = {.arena = result->arena};
    struct metrics metrics = {0};
    for (size_t i = 0; i < added->count; i++)
        names_add(&replaced, added->items[i].name);
    for (size_t i = 0; i < result->metrics.count; i++)
        if (names_find(&replaced, result->metrics.items[i].name) == NO_NAME)
            *ARENA_PUSH(result->arena, metrics.items, metrics.count) = result->metrics.items[i];
    for (size_t i = 0; i < added->count; i++)
        *ARENA_PUSH(result->arena, metrics.items, metrics.count) = added->items[i];
    return metrics;
}

bool view_add_metrics(struct result *result, const struct metrics *added, struct error *error)
{
    if (added->count == 0)
        return true;
    if (!check_inputs(added, result, error))
        return false;
    struct rows events = {0};
    for (size_t i = 0; i < result->rows.count; i++)
        if (!result->rows.items[i].is_metric)
            *rows_add(result->arena, &events, NULL) = result->rows.items[i];
    result->metrics = all_metrics(added, result);
    replace_rows(result, derive_metrics(result->arena, &result->metrics, &events, result->notes));
    return true;
}

void view_aggregate(struct result *result)
{
    if (rows_have_places(&result->rows))
        replace_rows(result, aggregate_result(result->arena, result));
}
