#include "pfcount/result/copy.h"

#include <string.h>

#include "base/text.h"

static void copy_texts(struct arena *arena, const char **const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *texts[i] = text_copy(arena, *texts[i]);
}

void copy_origin(struct result *result, const struct result *from)
{
    struct arena *arena = result->arena;
    struct host *host = &result->host;
    result->source = from->source;
    result->model = from->model;
    result->suite = from->suite;
    result->scope = scope_copy(arena, &from->scope);
    result->simulator = simulator_copy(arena, &from->simulator);
    result->date = from->date;
    result->tags = pairs_copy(arena, from->tags);
    result->topology = (struct topology){0};
    for (size_t i = 0; i < from->topology.count; i++)
        *ARENA_PUSH(arena, result->topology.seats, result->topology.count) =
            from->topology.seats[i];
    result->hides_functions = from->hides_functions;
    *host = from->host;
    const char **const texts[] = {&result->source, &result->model,   &result->suite,
                                  &host->name,     &host->kernel,    &host->architecture,
                                  &host->cpu,      &host->cpu_vendor};
    copy_texts(arena, texts, COUNT_OF(texts));
}

struct case_result *copy_case(struct result *result, const struct case_result *from)
{
    struct arena *arena = result->arena;
    struct case_result *copy = ARENA_PUSH(arena, result->cases, result->case_count);
    *copy = *from;
    copy->command = command_copy(arena, &from->command);
    copy->error = text_copy(arena, from->error);
    if (from->scope) {
        struct scope *scope = ARENA_NEW(arena, struct scope, 1);
        *scope = scope_copy(arena, from->scope);
        copy->scope = scope;
    }
    return copy;
}

struct measure *copy_measure(struct result *result, const struct measure *from)
{
    struct measure measure = *from;
    const char **const texts[] = {&measure.label,  &measure.typed, &measure.canonical,
                                  &measure.filter, &measure.unit,  &measure.remark};
    copy_texts(result->arena, texts, COUNT_OF(texts));
    if (from->metric)
        measure.metric = metric_flatten(result->arena, from->metric);
    return measures_add(result->arena, &result->measures, measure);
}

struct row *copy_row(struct arena *arena, struct rows *rows, const struct row *from,
                     const struct measure *measure)
{
    struct row *row = rows_copy(arena, rows, from);
    row->measure = measure;
    row->reason = text_copy(arena, from->reason);
    row->runs = ARENA_NEW(arena, long double, from->run_count);
    memcpy(row->runs, from->runs, from->run_count * sizeof *from->runs);
    return row;
}
