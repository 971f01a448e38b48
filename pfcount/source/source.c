#include "pfcount/source/source.h"

#include <string.h>

#include "base/text.h"
#include "pfcount/metric/catalogue.h"

const struct source_ops *source_of_kind(enum source_kind kind)
{
    static const struct source_ops *const sources[] = {
        [SOURCE_LIVE] = &live_source,
        [SOURCE_SIMULATE] = &valgrind_source,
        [SOURCE_REPLAY] = &replay_source,
        [SOURCE_TRACE] = &trace_source,
    };
    return sources[kind];
}

static const struct event_spec *spec_of_input(const struct source *source, const char *input,
                                              struct error *error)
{
    struct event_specs specs = {0};
    if (!event_list_parse(source->arena, input, &specs, error))
        return NULL;
    if (specs.count != 1 || specs.items->group) {
        error_set(error, "'%s' is not one event", input);
        return NULL;
    }
    specs.items->levels = source->job->scope.levels;
    specs.items->list = source->job->selection.list_count;
    return specs.items;
}

static bool take_input(struct source *source, const char *input, spec_taker *take, void *context,
                       struct error *error)
{
    size_t known = source->measures.count;
    const struct event_spec *spec = spec_of_input(source, input, error);
    if (!spec || !take(context, spec, error))
        return false;
    if (measures_labelled(&source->measures, input))
        return true;
    size_t matched = source->measures.count - known;
    error_set(error, "'%s' is a pattern, which matches %zu event%s, and a formula needs names",
              input, matched, text_plural(matched));
    return error_remedy(error, "name each one, and add them up: {%s} + ...",
                        source->measures.items[known]->label);
}

bool source_select(struct source *source, const char *implied, spec_taker *take, void *context,
                   struct error *error)
{
    const struct selection *selection = &source->job->selection;
    for (size_t i = 0; i < selection->events.count; i++)
        if (!take(context, &selection->events.items[i], error))
            return false;
    for (size_t i = 0; i < selection->metrics.count; i++) {
        const struct metric *metric = &selection->metrics.items[i];
        for (size_t j = 0; j < metric->inputs.count; j++) {
            const char *input = metric->inputs.items[j];
            bool is_supplied = (implied && text_same(input, implied)) ||
                               measures_labelled(&source->measures, input);
            if (!is_supplied && !take_input(source, input, take, context, error))
                return error_context(error, "metric %s", metric->name);
        }
    }
    return true;
}

void source_add_metrics(struct source *source)
{
    const struct selection *selection = &source->job->selection;
    struct metrics metrics =
        selection_is_default(selection) ? metrics_default(source->arena) : selection->metrics;
    for (size_t i = 0; i < metrics.count; i++)
        if (measures_supply(&source->measures, &metrics.items[i]))
            measures_add(source->arena, &source->measures,
                         measure_of_metric(source->arena, &metrics.items[i]));
    measures_bind_all(source->arena, &source->measures);
}

/* Where the rows go by program, the atlas need not grow with every run's pids. */
uint32_t source_task(const struct source *source, const char *name, pid_t pid, pid_t tid)
{
    return atlas_add_task(source->atlas, name ? name : "?", source->job->rows.by_program ? 0 : pid,
                          tid);
}
