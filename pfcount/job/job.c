#include "pfcount/job/job.h"

bool job_has_many_runs(const struct job *job)
{
    return job->cases.count > 0 &&
           (job->schedule.repeat > 1 || job->schedule.warmup > 0 || job->cases.count > 1 ||
            job->split.by == SPLIT_RUNS || job->reconciles);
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
