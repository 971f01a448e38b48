#include "pfcount/cmd_count.h"

#include <signal.h>

#include "pfcount/parts.h"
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
    struct stage stage;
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
    main->source.listener.is_gone = publisher_has_failed(&counting->publisher);
}

static void on_progress(void *context, uint64_t done, uint64_t total)
{
    struct counting *counting = context;
    progress_show(&counting->progress, done >> MIB_BITS, total >> MIB_BITS, "MiB");
}

static bool prepare(struct counting *counting, struct arena *arena, struct error *error)
{
    struct measurement *main = &counting->setting.main;
    if (!setting_open(&counting->setting, arena, &counting->stage, counting->job, error))
        return false;
    main->source.listener = (struct source_listener){counting, on_interval, on_progress, false};
    if (counting->job->shows_plan)
        plan_print_text(&main->source, stderr);
    return publisher_open(&counting->publisher, counting->job, main->result, error);
}

/* Prints whatever was counted, even after an error. */
static int run_and_publish(struct counting *counting, struct error *error)
{
    const struct job *job = counting->job;
    struct setting *setting = &counting->setting;
    struct referee *referee = &counting->stage.referee;
    struct series series = {job->reconciles ? &setting->live : &setting->main, referee,
                            &counting->progress, 0, 0};
    bool ran = series_run(&series, error);
    if (job->reconciles && series.status == 0) {
        referee->baseline = setting->live.result;
        series = (struct series){&setting->main, referee, &counting->progress, 0, 0};
        ran = series_run(&series, error);
    }
    struct result *result = series.measurement->result;
    if (series.runs_counted > 0 || counting->publisher.has_begun) {
        struct conclusion conclusion;
        conclude(&conclusion, job, result, referee, series.status);
        series.status = publish_result(&counting->publisher, result, &conclusion);
    } else {
        if (ran)
            say_notes(result->notes);
        publisher_close(&counting->publisher);
    }
    if (!ran)
        say_error(error);
    return series.status;
}

static int count_whole(struct counting *counting, struct arena *arena, struct error *error)
{
    int status =
        prepare(counting, arena, error) ? run_and_publish(counting, error) : say_error(error);
    setting_close(&counting->setting);
    return status;
}

static int count_parts(struct counting *counting, struct arena *arena, struct error *error)
{
    const struct job *job = counting->job;
    struct result *result = parts_check(arena, &counting->stage, job, error);
    if (!result || !publisher_open(&counting->publisher, job, result, error))
        return say_error(error);
    int status = parts_run(&counting->stage, job, result);
    struct conclusion conclusion;
    conclude(&conclusion, job, result, &counting->stage.referee, status);
    return publish_result(&counting->publisher, result, &conclusion);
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
    struct counting *counting = ARENA_NEW(arena, struct counting, 1);
    struct error error;
    counting->job = job;
    int status = !stage_open(&counting->stage, arena, job, &error) ? say_error(&error)
                 : job->part_count > 0 ? count_parts(counting, arena, &error)
                                       : count_whole(counting, arena, &error);
    struct launcher *launcher = counting->stage.launcher;
    bool got_sigint = launcher && launcher_interrupted(launcher) == SIGINT;
    stage_close(&counting->stage);
    if (got_sigint)
        die_of_sigint();
    return status;
}
