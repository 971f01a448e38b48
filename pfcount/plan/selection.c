#include "pfcount/plan/selection.h"

static bool is_selected(const struct event_specs *specs, const char *input)
{
    for (size_t i = 0; i < specs->count; i++)
        if (metric_input_matches(input, specs->items[i].name))
            return true;
    return false;
}

static bool add_input(struct arena *arena, const struct request *request, const char *input,
                      struct event_specs *specs, struct error *error)
{
    size_t first = specs->count;
    if (!event_list_parse(arena, input, specs, error))
        return false;
    if (specs->count != first + 1 || specs->items[first].group)
        return error_set(error, "'%s' is not one event", input);
    specs->items[first].levels = request->levels;
    specs->items[first].list = request->event_list_count;
    return true;
}

bool selection_make(struct arena *arena, const struct request *request, struct selection *selection,
                    struct error *error)
{
    *selection = (struct selection){0};
    struct event_specs *specs = &selection->specs;
    for (size_t i = 0; i < request->events.count; i++)
        *ARENA_PUSH(arena, specs->items, specs->count) = request->events.items[i];
    if (request->metrics.count + request->metric_files.count > 0 &&
        !metrics_requested(arena, request, &selection->metrics, error))
        return false;
    for (size_t i = 0; i < selection->metrics.count; i++) {
        const struct metric *metric = &selection->metrics.items[i];
        if (metric->input_count == 0)
            return error_set(error, "metric %s: its formula names no event", metric->name);
        for (size_t j = 0; j < metric->input_count; j++)
            if (!is_selected(specs, metric->inputs[j]) &&
                !add_input(arena, request, metric->inputs[j], specs, error))
                return error_context(error, "metric %s", metric->name);
    }
    return true;
}
