#include "pfcount/measurement.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#include "base/text.h"
#include "libevents/event.h"
#include "pfcount/origin.h"
#include "pfcount/source/live/exits.h"

/* The kernel's records tell of a task only once it has ended, if at all. */
static bool must_follow_tasks(const struct request *request)
{
    return request->per_task && request->pid_count == 0 &&
           (request->print_interval || !tasks_are_reported());
}

/* Symbols have addresses only in a loaded program, so they too need the source that traces it. */
static bool needs_tracing(const struct request *request, const struct selection *selection)
{
    for (size_t i = 0; i < selection->specs.count; i++) {
        const char *name = selection->specs.items[i].name;
        if (text_begins(name, "mem:") && !isdigit((unsigned char)name[strlen("mem:")]))
            return true;
    }
    return request_has_trigger(request) || must_follow_tasks(request);
}

static const struct source_ops *source_for(enum source_kind kind, const struct request *request,
                                           const struct selection *selection)
{
    static const struct source_ops *const sources[] = {
        [SOURCE_LIVE] = &live_source,
        [SOURCE_SIMULATE] = &valgrind_source,
        [SOURCE_REPLAY] = &replay_source,
        [SOURCE_TRACE] = &trace_source,
    };
    bool traces =
        kind == SOURCE_LIVE && request->mode != MODE_PLAN && needs_tracing(request, selection);
    return traces ? &function_source : sources[kind];
}

static bool has_inputs(const struct metric *metric, const struct quantities *quantities)
{
    size_t found = 0;
    for (size_t i = 0; i < metric->input_count; i++)
        for (size_t j = 0; j < quantities->count && found == i; j++)
            found += metric_input_matches(metric->inputs[i], quantities->items[j].name);
    return found == metric->input_count;
}

static struct metrics default_metrics(const struct source *source)
{
    struct metrics all = metrics_default(source->arena);
    struct metrics usable = {0};
    for (size_t i = 0; i < all.count; i++)
        if (has_inputs(&all.items[i], &source->quantities))
            *ARENA_PUSH(source->arena, usable.items, usable.count) = all.items[i];
    return usable;
}

static bool describes_host(const struct request *request)
{
    return request->output.format == FORMAT_JSON || request->output.with_header ||
           request->baseline;
}

static struct result pending_result(const struct source *source)
{
    const struct request *request = source->request;
    struct result result = {
        .arena = source->arena,
        .source = source->ops->name,
        .model = source->model ? source->model->name : NULL,
        .scope = result_scope(source->arena, request),
        .host = {.rank = -1, .rank_count = -1},
        .commands = ARENA_NEW(source->arena, struct command_result, request->command_count),
        .command_count = request->command_count,
        .metrics =
            source->selection->specs.count ? source->selection->metrics : default_metrics(source),
        .notes = source->notes,
    };
    for (size_t i = 0; i < request->command_count; i++)
        result.commands[i].command = request->commands[i];
    if (describes_host(request)) {
        result.date = time(NULL);
        result.host = origin_host(source->arena);
        origin_add_cpu(&result.host);
    }
    return result;
}

bool measurement_open(struct measurement *measurement, enum source_kind kind, struct source context,
                      struct error *error)
{
    const struct request *request = context.request;
    if ((request->pmu && !(context.model = model_named(context.arena, request->pmu, error))) ||
        !selection_make(context.arena, request, &measurement->selection, error))
        return false;
    struct source *source = &measurement->source;
    *source = context;
    source->selection = &measurement->selection;
    source->ops = source_for(kind, request, source->selection);
    if (!source->ops->open(source, error))
        return false;
    measurement->result = pending_result(source);
    measurement->tally = tally_new(&measurement->result, &source->quantities, request->aggregate);
    return true;
}

void measurement_close(struct measurement *measurement)
{
    if (measurement->source.ops && measurement->source.ops->close)
        measurement->source.ops->close(&measurement->source);
}
