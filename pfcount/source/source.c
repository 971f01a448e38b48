#include "pfcount/source/source.h"

#include <sys/param.h>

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

static const struct event_spec *spec_of_input(const struct source *source, struct event_spec model,
                                              struct error *error)
{
    struct event_specs specs = {0};
    if (!event_list_parse(source->arena, model.name, &specs, error))
        return NULL;
    if (specs.count != 1 || specs.items->group) {
        error_set(error, "'%s' is not one event", model.name);
        return NULL;
    }
    specs.items->is_hidden = model.is_hidden;
    specs.items->is_spare = model.is_spare;
    specs.items->levels = source->job->scope.levels;
    specs.items->list = source->job->selection.list_count;
    return specs.items;
}

static bool take_input(struct source *source, struct event_spec model, spec_taker *take,
                       void *context, struct error *error)
{
    const char *input = model.name;
    size_t known = source->measures.count;
    const struct event_spec *spec = spec_of_input(source, model, error);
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

/* Inputs are taken in this order, so that one with several uses is as needed as the first. */
enum input_use {
    USE_SHOWN,
    USE_TREE_TOP,
    USE_TREE_BELOW,
    USE_THRESHOLD, /* A tree's thresholds make do with what is counted. */
};

static const struct metric *part_for(const struct metric *metric, enum input_use use)
{
    enum input_use own = MIN(metric->tree.level, USE_TREE_BELOW);
    if (use == USE_THRESHOLD)
        return own == USE_SHOWN ? metric->threshold : NULL;
    return own == use ? metric : NULL;
}

bool source_select(struct source *source, const char *implied, spec_taker *take, void *context,
                   struct error *error)
{
    const struct selection *selection = &source->job->selection;
    for (size_t i = 0; i < selection->events.count; i++)
        if (!take(context, &selection->events.items[i], error))
            return false;
    for (size_t turn = 0; turn < (USE_THRESHOLD + 1) * source->metrics.count; turn++) {
        enum input_use use = (enum input_use)(turn / source->metrics.count);
        const struct metric *metric = &source->metrics.items[turn % source->metrics.count];
        const struct metric *part = part_for(metric, use);
        for (size_t i = 0; part && i < part->inputs.count; i++) {
            struct event_spec model = {part->inputs.items[i], .is_hidden = use > USE_SHOWN,
                                       .is_spare = use > USE_TREE_TOP};
            bool is_supplied = (implied && text_same(model.name, implied)) ||
                               measures_labelled(&source->measures, model.name);
            if (!is_supplied && !take_input(source, model, take, context, error))
                return error_context(error, "metric %s", metric->name);
        }
    }
    return true;
}

static unsigned deepest_level(const struct source *source, const char *cores, depth_judge *suffices,
                              void *context)
{
    struct strings inputs = {0};
    for (unsigned level = 1;; level++) {
        bool has_nodes = false;
        for (size_t i = 0; i < source->metrics.count; i++) {
            const struct metric *node = &source->metrics.items[i];
            if (node->tree.level != level || !text_equal(node->tree.cores, cores))
                continue;
            has_nodes = true;
            for (size_t j = 0; j < node->inputs.count; j++)
                if (!strings_find(inputs, node->inputs.items[j]))
                    strings_add(source->arena, &inputs, node->inputs.items[j]);
        }
        if (level > 1 && (!has_nodes || !suffices(context, inputs)))
            return level - 1;
    }
}

void source_choose_depth(struct source *source, depth_judge *suffices, void *context)
{
    struct metrics kept = {0};
    const char *cores = NULL;
    unsigned depth = 0;
    for (size_t i = 0; i < source->metrics.count; i++) {
        const struct metric *metric = &source->metrics.items[i];
        if (metric->tree.level > 0 && (depth == 0 || !text_equal(metric->tree.cores, cores))) {
            cores = metric->tree.cores;
            depth = source->job->selection.topdown_level;
            depth = depth ? depth : deepest_level(source, cores, suffices, context);
        }
        if (metric->tree.level <= depth)
            *ARENA_PUSH(source->arena, kept.items, kept.count) = *metric;
    }
    source->metrics = kept;
}

static bool is_measured(const void *measures, const char *event)
{
    return measures_input(measures, event) != NULL;
}

void source_add_metrics(struct source *source)
{
    const struct selection *selection = &source->job->selection;
    struct metrics metrics = selection_is_default(selection)
                                 ? metrics_default(source->arena, is_measured, &source->measures)
                                 : source->metrics;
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
