#include "pfcount/request/settle.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"
#include "libevents/event.h"
#include "pfcount/measure/level.h"
#include "pfcount/metric/catalogue.h"
#include "pfcount/metric/topdown.h"
#include "pfcount/request/values.h"

#define USUAL_BUDGET (10 * NS_PER_SECOND)

static enum mode chosen_mode(const bool *given)
{
    static const enum option_id option_of_mode[] = {
        [MODE_PLAN] = OPT_CHECK_EVENTS,   [MODE_REPORT] = OPT_REPORT,
        [MODE_HISTORY] = OPT_HISTORY,     [MODE_EVENT_INFO] = OPT_EVENT_INFO,
        [MODE_LIST] = OPT_LIST,           [MODE_LONG_LIST] = OPT_LONG_LIST,
        [MODE_HOST_INFO] = OPT_HOST_INFO, [MODE_IMPORT] = OPT_IMPORT,
        [MODE_SELF_TEST] = OPT_SELF_TEST, [MODE_HELP] = OPT_HELP,
        [MODE_VERSION] = OPT_VERSION,
    };
    enum mode mode = MODE_VERSION;
    while (mode != MODE_COUNT && !given[option_of_mode[mode]])
        mode--;
    return mode;
}

static void settle_source(const bool *given, struct job *job)
{
    job->reconciles = given[OPT_RECONCILE];
    job->source = given[OPT_REPLAY]                        ? SOURCE_REPLAY
                  : given[OPT_TRACE]                       ? SOURCE_TRACE
                  : given[OPT_SIMULATE] || job->reconciles ? SOURCE_SIMULATE
                                                           : SOURCE_LIVE;
    job->is_reproducible = given[OPT_REPRODUCIBLE];
    job->input.assume_wraps = given[OPT_ASSUME_WRAPS];
    job->selection.skip_missing = given[OPT_SKIP_MISSING];
}

static void settle_schedule(const struct request *request, struct schedule *schedule)
{
    schedule->wait_all = request->given[OPT_WAIT_ALL];
    schedule->ignores_failure = request->given[OPT_IGNORE_FAILURE];
    if (request->given[OPT_NO_OUTPUT] && schedule->output == OUTPUT_SHOWN)
        schedule->output = OUTPUT_TO_NULL;
    if (request->repeats_as_needed)
        schedule->repeat = MAX_RUNS;
    if (!request->repeats_as_needed || !schedule->budget)
        schedule->budget = request->repeats_as_needed ? USUAL_BUDGET : 0;
}

static axis_set level_asked(const bool *given)
{
    return given[OPT_PER_CORE]     ? LEVEL_OF_CORES
           : given[OPT_PER_DIE]    ? LEVEL_OF_DIES
           : given[OPT_PER_SOCKET] ? LEVEL_OF_SOCKETS
           : given[OPT_PER_NODE]   ? LEVEL_OF_NODES
                                   : 0;
}

static void settle_scope(const bool *given, struct job *job)
{
    struct scope *scope = &job->scope;
    bool counts_cpus = given[OPT_SYSTEM_WIDE] || given[OPT_CPU_LIST] || given[OPT_CGROUP] ||
                       given[OPT_PER_CPU] || level_asked(given);
    job->names_threads = given[OPT_TID];
    scope->target = job->input.path       ? TARGET_FILE
                    : counts_cpus         ? TARGET_CPUS
                    : job->pids.count > 0 ? TARGET_PROCESSES
                                          : TARGET_COMMAND;
    scope->levels =
        (given[OPT_USER_LEVEL] ? LEVEL_USER : 0U) | (given[OPT_KERNEL_LEVEL] ? LEVEL_KERNEL : 0U);
    scope->pins_command = given[OPT_PIN_COMMAND];
    scope->first_task_only = given[OPT_NO_INHERIT] || given[OPT_TID];
    scope->triggers.repeat = given[OPT_CODE_REPEAT];
    scope->triggers.counts_children = given[OPT_FUNCTION_CHILDREN];
    scope->triggers.start_is_data = given[OPT_DATA_START];
    scope->triggers.stop_is_data = given[OPT_DATA_STOP];
    scope->has_markers = given[OPT_REGIONS];
    scope->is_controlled = given[OPT_CONTROL];
    scope->starts_disabled = given[OPT_START_DISABLED];
}

static void settle_rows(const bool *given, struct job *job)
{
    job->aggregates = given[OPT_AGGREGATE];
    job->by_task = given[OPT_PER_TASK] && !job->aggregates;
    job->by_function = given[OPT_BY_FUNCTION] || job_writes(job, FORMAT_CALLGRIND);
    job->rows.kept = job->aggregates ? ALL_AXES & ~SUMMED_AXES : ALL_AXES;
    job->rows.level = level_asked(given);
    if (given[OPT_CGROUP] && !given[OPT_PER_CPU])
        job->rows.kept &= ~AXIS_BIT(AXIS_CPU);
    job->trimming.sorts = given[OPT_SORT] || given[OPT_TOP];
    job->trimming.hides_zero = given[OPT_HIDE_ZERO];
    /* Each run has other pids. */
    job->rows.by_program = job->by_task && job->scope.target == TARGET_COMMAND &&
                           (job->schedule.repeat > 1 || job->cases.count > 1 ||
                            job->split.by == SPLIT_RUNS || job->suite);
}

static void settle_output(const bool *given, struct job *job)
{
    if (text_equal(job->output.file, "-"))
        job->output.file = NULL;
    job->output.append = given[OPT_APPEND] && (given[OPT_OUTFILE] || job->export_count == 0);
    job->output.with_header = given[OPT_WITH_HEADER];
    job->output.show_time = given[OPT_SHOW_TIME];
    job->shows_plan = given[OPT_VERBOSE] || job->mode == MODE_PLAN;
    for (size_t i = 0; i < job->export_count; i++) {
        struct output_spec spec = job->output;
        spec.file = job->exports[i].file;
        spec.format = job->exports[i].format;
        spec.append =
            given[OPT_APPEND] && !given[OPT_OUTFILE] && format_can_be_appended(spec.format);
        job->exports[i] = spec;
    }
}

static bool settle_levels(const struct request *request, struct job *job, struct error *error)
{
    struct event_specs *events = &job->selection.events;
    if (request->early_levels && !value_levels(request->early_levels, 0, events, error))
        return error_context(error, "--priv-levels");
    for (size_t i = 0; i < events->count; i++)
        if (!events->items[i].levels)
            events->items[i].levels = job->scope.levels;
    return true;
}

static bool settle_metrics(struct arena *arena, const struct request *request, struct job *job,
                           struct error *error)
{
    struct selection *selection = &job->selection;
    bool has_rows = job->mode == MODE_COUNT || job->mode == MODE_PLAN || job->mode == MODE_REPORT ||
                    job->mode == MODE_HISTORY;
    selection->notes.arena = arena;
    struct metric_setting setting = job_metric_setting(job, &selection->notes);
    if (!has_rows)
        return true;
    if (!metrics_requested(arena, &setting, request->metric_lists, selection->metric_files,
                           &selection->metrics, error))
        return false;
    for (size_t i = 0; i < selection->metrics.count; i++)
        if (selection->metrics.items[i].inputs.count == 0 &&
            !selection->metrics.items[i].vendor_formula)
            return error_set(error, "metric %s: its formula names no event",
                             selection->metrics.items[i].name);
    return !request->given[OPT_TOPDOWN] ||
           topdown_add(arena, &setting, selection->topdown_level, &selection->metrics, error);
}

static bool settle_model(struct arena *arena, const struct request *request, struct job *job,
                         struct error *error)
{
    if (!request->pmu)
        return true;
    job->model = model_named(arena, request->pmu, error);
    return job->model || job->mode == MODE_REPORT;
}

void settle_options(const struct request *request, struct job *job)
{
    *job = request->draft;
    job->mode = chosen_mode(request->given);
    settle_source(request->given, job);
    settle_schedule(request, &job->schedule);
    settle_scope(request->given, job);
    settle_rows(request->given, job);
    settle_output(request->given, job);
}

bool settle_selection(struct arena *arena, const struct request *request, struct job *job,
                      struct error *error)
{
    if (job->cgroups.count > 0)
        job->scope.cgroups = strings_join(arena, job->cgroups, ",");
    return settle_levels(request, job, error) && settle_model(arena, request, job, error) &&
           settle_metrics(arena, request, job, error);
}
