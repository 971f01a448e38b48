#include "pfcount/job/job.h"

#include <sys/param.h>

bool job_has_many_runs(const struct job *job)
{
    return job->cases.count > 0 &&
           (job->schedule.repeat > 1 || job->schedule.warmup > 0 || job->cases.count > 1 ||
            job->split.by == SPLIT_RUNS || job->suite || job->reconciles);
}

struct strings selection_details(const struct selection *selection)
{
    static const char *names[] = {
        "L1-dcache-loads",  "L1-dcache-load-misses", "LLC-loads",
        "LLC-load-misses",  "L1-icache-loads",       "L1-icache-load-misses",
        "dTLB-loads",       "dTLB-load-misses",      "iTLB-loads",
        "iTLB-load-misses", "L1-dcache-prefetches",  "L1-dcache-prefetch-misses"};
    static const size_t counts[] = {0, 4, 10, COUNT_OF(names)};
    return (struct strings){names, counts[MIN(selection->detail, COUNT_OF(counts) - 1)]};
}

bool selection_is_default(const struct selection *selection)
{
    return selection->events.count == 0 && selection->metrics.count == 0;
}

struct metric_setting job_metric_setting(const struct job *job, struct notes *notes)
{
    return (struct metric_setting){
        .model = job->model,
        .counts_cpus = job->scope.target == TARGET_CPUS,
        .cpus = job->scope.cpus,
        .levels = job->scope.levels,
        .is_replayed = job->scope.target == TARGET_FILE,
        .notes = notes,
    };
}

bool job_writes(const struct job *job, enum format format)
{
    for (size_t i = 0; i < job->export_count; i++)
        if (job->exports[i].format == format)
            return true;
    return job->output.format == format;
}

size_t job_part_count(const struct job *job)
{
    return job->part_count > 0 ? job->part_count : 1;
}

const struct job *job_part(const struct job *job, size_t index)
{
    return job->part_count > 0 ? &job->parts[index] : job;
}

bool job_stops_at(const struct job *job, const struct outcome *outcome)
{
    return outcome->interrupted_by || (outcome->exit_status != 0 && !job->schedule.ignores_failure);
}
