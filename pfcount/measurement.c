#include "pfcount/measurement.h"

#include "base/host_file.h"
#include <time.h>

#include "pfcount/origin.h"

static bool describes_host(const struct job *job)
{
    return job_writes(job, FORMAT_JSON) || job_writes(job, FORMAT_HTML) ||
           job_writes(job, FORMAT_JUNIT) || job->output.with_header || job->baseline;
}

/* The rows of a file are the same whenever it is read, unless they join others. */
static bool is_dated(const struct job *job)
{
    return job->scope.target != TARGET_FILE || job->output.append || job->export_count > 0 ||
           describes_host(job);
}

static const char *subject_of(struct arena *arena, const struct job *job)
{
    struct strings pids = {0};
    for (size_t i = 0; i < job->pids.count; i++)
        strings_printf(arena, &pids, "%d", job->pids.items[i]);
    return pids.count > 0 ? strings_join(arena, pids, ",") : job->input.path;
}

static struct result *pending_result(const struct source *source)
{
    const struct job *job = source->job;
    struct result *result = result_new(source->arena, source->atlas);
    result->notes = source->notes;
    result->source = source->ops->name;
    result->model = source->model ? source->model->name : NULL;
    result->scope = job->scope;
    result->tags = job->tags;
    result->suite = job->suite;
    result->subject = subject_of(source->arena, job);
    result->simulator = source->simulator;
    result->measures = source->measures;
    for (size_t i = 0; i < job->cases.count; i++)
        ARENA_PUSH(source->arena, result->cases, result->case_count)->command = job->cases.items[i];
    if (is_dated(job))
        result->date = time(NULL);
    if (describes_host(job)) {
        result->host = origin_host(source->arena);
        origin_add_cpu(&result->host);
    }
    return result;
}

bool measurement_open(struct measurement *measurement, enum source_kind kind, struct source context,
                      struct error *error)
{
    struct source *source = &measurement->source;
    *source = context;
    source->ops = source_of_kind(kind);
    source->model = source->job->model;
    source->metrics = source->job->selection.metrics;
    notes_append(source->notes, &source->job->selection.notes);
    if (!source->ops->open(source, error))
        return false;
    source_add_metrics(source);
    measurement->result = pending_result(source);
    const struct job *job = source->job;
    measurement->tally = tally_new(measurement->result, job->rows);
    bool needs_topology = job->rows.level || (job->scope.target == TARGET_CPUS &&
                                              !job->aggregates && job_writes(job, FORMAT_JSON));
    return (!needs_topology ||
            topology_read(source->arena, &measurement->result->topology, error)) &&
           host_was_readable(error);
}

void measurement_close(struct measurement *measurement)
{
    if (measurement->source.ops && measurement->source.ops->close)
        measurement->source.ops->close(&measurement->source);
}
