#include "pfcount/cmd_count.h"

#include <signal.h>

#include "pfcount/cmd_plan.h"
#include "pfcount/judge.h"
#include "pfcount/publish.h"
#include "pfcount/say.h"
#include "pfcount/series.h"

enum {
    MIB_BITS = 20
};

struct count_job {
    const struct request *request;
    struct measurement main;
    struct measurement live; /* Under --reconcile, what the simulation is held against. */
    struct result *baseline;
    struct publisher publisher;
    struct progress progress;
};

static void on_interval(void *context, const struct batch *batch, double seconds)
{
    struct count_job *job = context;
    struct rows rows = tally_interval(job->main.tally, batch, seconds);
    progress_clear(&job->progress);
    publish_interval(&job->publisher, &rows);
    job->main.source.listener.is_gone = job->publisher.output.has_failed;
}

static void on_progress(void *context, uint64_t done, uint64_t total)
{
    struct count_job *job = context;
    progress_show(&job->progress, done >> MIB_BITS, total >> MIB_BITS, "MiB");
}

static bool prepare(struct count_job *job, struct source context, struct error *error)
{
    const struct request *request = job->request;
    if (!baseline_load(context.arena, request, &job->baseline, error) ||
        (request->reconcile && !measurement_open(&job->live, SOURCE_LIVE, context, error)))
        return false;
    context.listener = (struct source_listener){job, on_interval, on_progress, false};
    struct measurement *main = &job->main;
    if (!measurement_open(main, request->reconcile ? SOURCE_SIMULATE : request->source, context,
                          error) ||
        !baseline_check(request, job->baseline, &main->result, &main->source.quantities, error))
        return false;
    if (request->verbose)
        plan_describe(&main->source, stderr);
    return publisher_open(&job->publisher, request, &main->result, error);
}

/* Prints whatever was counted, even after an error. */
static int run_and_publish(struct count_job *job)
{
    struct error error;
    struct series series = {job->request->reconcile ? &job->live : &job->main, &job->progress, 0,
                            0};
    bool ran = series_run(&series, &error);
    if (job->request->reconcile && series.status == 0) {
        job->baseline = &job->live.result;
        series = (struct series){&job->main, &job->progress, 0, 0};
        ran = series_run(&series, &error);
    }
    struct result *result = &series.measurement->result;
    job->publisher.report.result = result;
    if (series.runs_counted > 0 || job->publisher.output.is_begun) {
        series.status =
            publish_result(&job->publisher, job->request, result, job->baseline, series.status);
    } else {
        if (ran)
            say_notes(result->notes);
        output_close(&job->publisher.output);
    }
    if (!ran)
        say_error(&error);
    return series.status;
}

/* A shell stops its loop only if the child has died of SIGINT. */
static void die_of_sigint(void)
{
    sigset_t sigint;
    sigemptyset(&sigint);
    sigaddset(&sigint, SIGINT);
    raise(SIGINT);
    sigprocmask(SIG_UNBLOCK, &sigint, NULL);
}

int cmd_count(struct arena *arena, const struct request *request)
{
    struct notes notes = {.arena = arena};
    struct source context = {.arena = arena, .request = request, .notes = &notes};
    context.launcher = launcher_new(arena, request, &notes);
    struct count_job job = {.request = request};
    struct error error;
    int status = prepare(&job, context, &error) ? run_and_publish(&job) : say_error(&error);
    measurement_close(&job.main);
    measurement_close(&job.live);
    bool got_sigint = launcher_interrupted(context.launcher) == SIGINT;
    launcher_close(context.launcher);
    if (got_sigint)
        die_of_sigint();
    return status;
}
