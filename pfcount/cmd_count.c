#include "pfcount/cmd_count.h"

#include <signal.h>

#include "pfcount/publish.h"
#include "pfcount/report/plan.h"
#include "pfcount/say.h"
#include "pfcount/series.h"
#include "pfcount/setting.h"

enum {
    MIB_BITS = 20
};

struct counting {
    const struct job *job;
    struct setting setting;
    struct publisher publisher;
    struct progress progress;
};

static void on_interval(void *context, const struct batch *batch, double seconds)
{
    struct counting *counting = context;
    struct measurement *main = &counting->setting.main;
    struct rows rows = tally_interval(main->tally, batch, seconds);
    progress_clear(&counting->progress);
    publish_interval(&counting->publisher, &rows);
    main->source.listener.is_gone = counting->publisher.output.has_failed;
}

static void on_progress(void *context, uint64_t done, uint64_t total)
{
    struct counting *counting = context;
    progress_show(&counting->progress, done >> MIB_BITS, total >> MIB_BITS, "MiB");
}

static bool prepare(struct counting *counting, struct arena *arena, struct error *error)
{
    struct source_listener listener = {counting, on_interval, on_progress, false};
    const struct measurement *main = &counting->setting.main;
    if (!setting_open(&counting->setting, arena, counting->job, listener, error))
        return false;
    if (counting->job->shows_plan)
        plan_print_text(&main->source, stderr);
    return publisher_open(&counting->publisher, counting->job, main->result, error);
}

/* Prints whatever was counted, even after an error. */
static int run_and_publish(struct counting *counting)
{
    const struct job *job = counting->job;
    struct setting *setting = &counting->setting;
    struct error error;
    struct series series = {job->reconciles ? &setting->live : &setting->main, &counting->progress,
                            0, 0};
    bool ran = series_run(&series, &error);
    if (job->reconciles && series.status == 0) {
        setting->baseline = setting->live.result;
        series = (struct series){&setting->main, &counting->progress, 0, 0};
        ran = series_run(&series, &error);
    }
    struct result *result = series.measurement->result;
    if (series.runs_counted > 0 || counting->publisher.report.begun) {
        struct conclusion conclusion;
        conclude(&conclusion, job, result, setting->baseline, series.status);
        series.status = publish_result(&counting->publisher, result, &conclusion);
    } else {
        if (ran)
            say_notes(result->notes);
        output_close(&counting->publisher.output);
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

int cmd_count(struct arena *arena, const struct job *job)
{
    struct counting counting = {.job = job};
    struct error error;
    int status = prepare(&counting, arena, &error) ? run_and_publish(&counting) : say_error(&error);
    struct launcher *launcher = counting.setting.launcher;
    bool got_sigint = launcher && launcher_interrupted(launcher) == SIGINT;
    setting_close(&counting.setting);
    if (got_sigint)
        die_of_sigint();
    return status;
}
