#include "pfcount/series.h"

#include <sys/param.h>

#include "base/text.h"
#include "pfcount/say.h"

struct run {
    size_t command;
    size_t number; /* From 0, over all commands and warm-ups. */
    size_t total;
    bool is_warmup;
};

static void note_stop(const struct series *series, struct run run, const struct outcome *outcome)
{
    const struct source *source = &series->measurement->source;
    const struct commands *cases = &source->job->cases;
    const char *line = cases->count > 0 ? cases->items[run.command].line : NULL;
    const char *what =
        outcome->interrupted_by
            ? "was interrupted"
            : arena_printf(source->arena, "failed with status %d", outcome->exit_status);
    notes_add(source->notes, "%srun %zu of %zu%s%s%s %s; the results cover %zu run%s",
              run.is_warmup ? "warm-up " : "", run.number + 1, run.total, line ? " (" : "",
              line ? line : "", line ? ")" : "", what, series->runs_counted,
              text_plural(series->runs_counted));
}

static void stop(struct series *series, struct run run, const struct outcome *outcome)
{
    bool is_own_status = series->measurement->source.job->cases.count > 0 && run.total == 1;
    series->status = outcome->exit_status != 0 || is_own_status
                         ? outcome->exit_status
                         : STATUS_SIGNALLED + outcome->interrupted_by;
    if (run.total > 1)
        note_stop(series, run, outcome);
}

static bool run_once(struct series *series, struct run run, struct outcome *outcome,
                     struct error *error)
{
    struct source *source = &series->measurement->source;
    const struct job *job = source->job;
    if (run.total > 1)
        progress_show(series->progress, run.number, run.total, "runs");
    if (!launcher_prepare(source->launcher, outcome, error))
        return false;
    if (run.number > 0 || job->schedule.prepare)
        outcome->interrupted_by = launcher_interrupted(source->launcher);
    if (outcome->interrupted_by)
        return true;
    struct arena arena = {0};
    struct batch batch = {.arena = &arena};
    const struct command *command = job->cases.count > 0 ? &job->cases.items[run.command] : NULL;
    bool ran = source->ops->run(source, command, &batch, outcome, error);
    /* A run that was cut short would spoil a mean, but is better than no result at all. */
    if (ran && !run.is_warmup && (!outcome_ends_runs(outcome) || series->runs_counted == 0)) {
        tally_add_run(series->measurement->tally, run.command, &batch, outcome);
        result_add_ending(series->measurement->result, run.command, outcome, true);
        series->runs_counted++;
    }
    arena_release(&arena);
    return ran;
}

bool series_run(struct series *series, struct error *error)
{
    const struct job *job = series->measurement->source.job;
    struct result *result = series->measurement->result;
    size_t commands = MAX(job->cases.count, 1);
    struct run run = {.total = commands * ((size_t)job->schedule.warmup + job->schedule.repeat)};
    struct outcome outcome = {0};
    bool ran = true;
    for (; run.number < run.total; run.number++) {
        /* Each round starts one command further on, so that drift favours none. */
        size_t round = run.number / commands;
        run.command = (run.number + round) % commands;
        run.is_warmup = round < job->schedule.warmup;
        size_t counted = series->runs_counted;
        ran = run_once(series, run, &outcome, error);
        if (ran && outcome_ends_runs(&outcome) && series->runs_counted == counted)
            result_add_ending(result, run.command, &outcome, false);
        if (!ran || outcome_ends_runs(&outcome))
            break;
    }
    progress_clear(series->progress);
    if (!ran)
        series->status = outcome.not_started ? outcome.exit_status : STATUS_FAILED;
    else if (outcome_ends_runs(&outcome))
        stop(series, run, &outcome);
    result->simulator = series->measurement->source.simulator;
    tally_finish(series->measurement->tally);
    if (series->status != 0 && result->case_count > 0)
        result->cases[run.command].exit_status = series->status;
    return ran;
}
