#include "pfcount/series.h"

#include "base/text.h"
#include "pfcount/pace.h"
#include "pfcount/say.h"
#include "pfcount/source/launch/launcher.h"

struct runner {
    struct series *series;
    struct source *source;
    const struct job *job;
    struct result *result;
    struct error *error;
    bool has_error, has_ended;
    int *statuses; /* For each case that has stopped. */
    size_t cases_left;

    /* The run in hand. */
    size_t command;
    size_t number, total; /* From 0, over all commands and warm-ups. */
    bool is_warmup;
};

static const struct command *command_in_hand(const struct runner *runner)
{
    return runner->job->cases.count > 0 ? &runner->job->cases.items[runner->command] : NULL;
}

static void note_stop(const struct runner *runner, const struct outcome *outcome)
{
    struct arena *arena = runner->source->arena;
    const struct command *command = command_in_hand(runner);
    const char *name = !command ? NULL : command->name ? command->name : command->line;
    size_t covered = runner->series->runs_counted;
    notes_add(runner->source->notes, "%srun %zu%s%s %s; the results cover %zu run%s",
              runner->is_warmup ? "warm-up " : "", runner->number + 1,
              runner->job->schedule.budget ? "" : arena_printf(arena, " of %zu", runner->total),
              name ? arena_printf(arena, " (%s)", name) : "",
              outcome->interrupted_by
                  ? "was interrupted"
                  : arena_printf(arena, "failed with status %d", outcome->exit_status),
              covered, text_plural(covered));
}

static void stop_case(struct runner *runner, int status, bool stops_all)
{
    struct series *series = runner->series;
    series->status = series->status ? series->status : status;
    runner->statuses[runner->command] = status;
    runner->has_ended = stops_all || --runner->cases_left == 0;
}

static void stop_at_error(struct runner *runner, const struct outcome *outcome,
                          const struct error *error)
{
    if (!runner->has_error)
        *runner->error = *error;
    runner->has_error = true;
    if (runner->result->case_count > 0)
        runner->result->cases[runner->command].error = error_text(runner->source->arena, error);
    stop_case(runner, outcome->not_started ? outcome->exit_status : STATUS_FAILED,
              !runner->job->suite);
}

static void stop_at_outcome(struct runner *runner, const struct outcome *outcome)
{
    bool is_own_status = runner->job->cases.count > 0 && runner->total == 1;
    if (runner->total > 1 && (!runner->job->suite || outcome->interrupted_by))
        note_stop(runner, outcome);
    stop_case(runner,
              outcome->exit_status != 0 || is_own_status
                  ? outcome->exit_status
                  : STATUS_SIGNALLED + outcome->interrupted_by,
              !runner->job->suite || outcome->interrupted_by);
}

static void count_run(struct runner *runner, const struct batch *batch,
                      const struct outcome *outcome)
{
    tally_add_run(runner->series->measurement->tally, runner->command, batch, outcome);
    runner->series->runs_counted++;
    if (outcome->exit_status != 0 && !job_stops_at(runner->job, outcome))
        runner->result->cases[runner->command].failed_runs++;
}

/* Sets `is_counted`. */
static bool run_once(struct runner *runner, struct outcome *outcome, bool *is_counted,
                     struct error *error)
{
    struct source *source = runner->source;
    const struct command *command = command_in_hand(runner);
    if (!launcher_hook(source->launcher, HOOK_PREPARE, command, outcome, error))
        return false;
    if (runner->number > 0 || (command && (command->prepare || command->setup)))
        outcome->interrupted_by = launcher_interrupted(source->launcher);
    if (outcome->interrupted_by)
        return true;

    struct arena arena = {0};
    struct batch batch = {.arena = &arena};
    bool ran = source->ops->run(source, command, &batch, outcome, error);
    /* A run that was cut short would spoil a mean, but is better than no result at all. */
    *is_counted = ran && !runner->is_warmup &&
                  (!job_stops_at(runner->job, outcome) || runner->series->runs_counted == 0);
    if (*is_counted)
        count_run(runner, &batch, outcome);
    arena_release(&arena);
    return ran;
}

static void take_turn(struct runner *runner)
{
    struct outcome outcome;
    struct error error;
    bool is_counted = false;
    if (runner->total > 1 && runner->series->progress)
        progress_show(runner->series->progress, runner->number,
                      runner->job->schedule.budget ? 0 : runner->total, "runs");
    if (!run_once(runner, &outcome, &is_counted, &error)) {
        stop_at_error(runner, &outcome, &error);
        return;
    }
    if (is_counted || outcome.exit_status != 0 || outcome.interrupted_by)
        result_add_ending(runner->result, runner->command, &outcome, is_counted);
    if (job_stops_at(runner->job, &outcome))
        stop_at_outcome(runner, &outcome);
}

static void run_rounds(struct runner *runner)
{
    const struct schedule *schedule = &runner->job->schedule;
    size_t commands = result_cases(runner->result);
    struct pace pace = {0};
    for (size_t round = 0;
         !runner->has_ended && round < (size_t)schedule->warmup + schedule->repeat; round++) {
        runner->is_warmup = round < schedule->warmup;
        if (!runner->is_warmup && schedule->budget &&
            !pace_goes_on(&pace, runner->series->measurement, runner->series->referee,
                          round - schedule->warmup))
            return;
        for (size_t turn = 0; !runner->has_ended && turn < commands; turn++, runner->number++) {
            /* Each round starts one command further on, so that drift favours none. */
            runner->command = (turn + round) % commands;
            if (runner->statuses[runner->command] == 0)
                take_turn(runner);
        }
    }
}

/* A case that has these hooks is alone in its series. */
static void run_hook(struct runner *runner, enum hook hook)
{
    struct outcome outcome;
    struct error error;
    if (launcher_hook(runner->source->launcher, hook, command_in_hand(runner), &outcome, &error))
        return;
    if (runner->series->status == 0)
        stop_at_error(runner, &outcome, &error);
    else
        notes_add(runner->source->notes, "%s", error.cause);
}

static void finish_cases(const struct runner *runner)
{
    struct result *result = runner->result;
    result->simulator = runner->source->simulator;
    tally_finish(runner->series->measurement->tally);
    for (size_t i = 0; i < result->case_count; i++) {
        struct case_result *each = &result->cases[i];
        each->exit_status = runner->statuses[i] ? runner->statuses[i] : each->exit_status;
        each->tool = result->simulator.tool;
        each->saw_threads = result->simulator.saw_threads;
        if (each->failed_runs > 0)
            notes_add(result->notes, "%zu of %zu runs%s failed, and are in the counts",
                      each->failed_runs, each->run_count,
                      result->case_count > 1
                          ? arena_printf(result->arena, " of %s",
                                         result_case_words(result->arena, result, i))
                          : "");
    }
}

bool series_run(struct series *series, struct error *error)
{
    struct source *source = &series->measurement->source;
    const struct schedule *schedule = &source->job->schedule;
    size_t commands = result_cases(series->measurement->result);
    struct runner runner = {series,
                            source,
                            source->job,
                            series->measurement->result,
                            error,
                            .statuses = ARENA_NEW(source->arena, int, commands),
                            .cases_left = commands,
                            .total = commands * ((size_t)schedule->warmup + schedule->repeat)};
    run_hook(&runner, HOOK_SETUP);
    run_rounds(&runner);
    if (series->progress)
        progress_clear(series->progress);
    run_hook(&runner, HOOK_CLEANUP);
    finish_cases(&runner);
    return !runner.has_error;
}
