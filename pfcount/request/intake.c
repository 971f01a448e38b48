#include "pfcount/request/intake.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/job/choice.h"
#include "pfcount/request/cases.h"
#include "pfcount/request/habits.h"
#include "pfcount/request/refusals.h"
#include "pfcount/request/settle.h"
#include "pfcount/request/suite.h"

/* With more, the functions' rows could make a result too large to read back. */
enum {
    MOST_CASES_WITH_FUNCTIONS = 100
};

struct intake {
    struct arena *arena;
    struct error *error;
    struct case_choice choice;
    struct numbering names;
    struct commands all; /* Whether or not they were chosen. */
    struct commands chosen;
    struct job *parts;
    size_t part_count;
    struct metrics metrics;
    struct expansion expansion;
};

/* Interleaving needs all cases set up at once, and does nothing for a simulation. */
static bool runs_cases_apart(const struct job *job)
{
    const struct command *first = job->cases.items;
    return job->cases.count > 1 && (first->setup || first->cleanup || job->workers > 1 ||
                                    (first->name && job->source == SOURCE_SIMULATE));
}

static void add_parts(struct intake *intake, const struct job *job)
{
    size_t size = runs_cases_apart(job) ? 1 : job->cases.count;
    for (size_t first = 0; first < job->cases.count; first += size) {
        struct job *part = ARENA_PUSH(intake->arena, intake->parts, intake->part_count);
        *part = *job;
        part->is_part = true;
        part->cases = (struct commands){job->cases.items + first, size};
    }
}

static void choose_cases(struct intake *intake, struct commands *cases)
{
    struct arena *arena = intake->arena;
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        struct command each = cases->items[i];
        *ARENA_PUSH(arena, intake->all.items, intake->all.count) = each;
        if (!intake->choice.has_pattern ||
            choice_takes(&intake->choice, command_name(arena, &each)))
            *ARENA_PUSH(arena, intake->chosen.items, intake->chosen.count) = cases->items[kept++] =
                each;
    }
    cases->count = kept;
}

/* `own` are the arguments that are for these cases alone. */
static bool take_cases(struct intake *intake, struct request *request, const struct arguments *own,
                       size_t sweep, struct job *job)
{
    struct error *error = intake->error;
    if (!cases_expand(intake->arena, request, sweep, &intake->expansion, error) ||
        !cases_check_names(&intake->names, request->draft.cases, error))
        return false;
    settle_options(request, job);
    if (!refusals_check(request, job, error) || !cases_check_use(own, job->cases, error) ||
        !settle_selection(intake->arena, request, job, error))
        return false;
    choose_cases(intake, &job->cases);
    return true;
}

/* A result has one formula for each name. */
static bool check_metrics(struct intake *intake, const struct metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++) {
        const struct metric *each = &metrics->items[i];
        const struct metric *known = metrics_find(&intake->metrics, each->name);
        if (known && !text_equal(known->formula, each->formula)) {
            error_set(intake->error, "an earlier case has another formula for %s", each->name);
            return error_remedy(intake->error, "rename one of the two");
        }
        if (!known)
            *ARENA_PUSH(intake->arena, intake->metrics.items, intake->metrics.count) = *each;
    }
    return metrics_check_count(intake->metrics.count, intake->error);
}

static bool take_section(struct intake *intake, const struct suite *suite, size_t index,
                         const struct arguments *typed)
{
    const struct suite_section *section = &suite->sections[index];
    struct arguments own = suite_overlay(intake->arena, &suite->settings, &section->arguments);
    struct arguments all = suite_overlay(intake->arena, &own, typed);
    struct request request;
    struct job job;
    if (!request_make(intake->arena, &all, &request, intake->error))
        return false;
    if (!request.given[OPT_SHELL]) {
        error_set(intake->error, "%s: [%s] has no command", section->origin,
                  request.names.items[0]);
        return error_remedy(intake->error, "write under it: command = LINE");
    }
    if (!take_cases(intake, &request, &section->arguments, index, &job) ||
        !check_metrics(intake, &job.selection.metrics))
        return !text_begins(intake->error->cause, file_label(request.draft.suite)) &&
               error_context(intake->error, "%s", section->origin);
    add_parts(intake, &job);
    return true;
}

static bool saves_baseline(const struct job *job)
{
    for (size_t i = 0; i < job->export_count; i++)
        if (job->exports[i].format == FORMAT_JSON && !job->exports[i].append)
            return true;
    return job->output.format == FORMAT_JSON && !job->output.append;
}

static bool take_suite(struct intake *intake, const char *path, const struct arguments *typed,
                       struct job *job)
{
    struct arena *arena = intake->arena;
    struct error *error = intake->error;
    struct suite suite;
    struct request request;
    size_t size = 0;
    char *text = file_read(arena, path, MAX_SUITE_BYTES, &size, error);
    if (!text || !suite_parse(arena, file_label(path), text, size, &suite, error))
        return false;
    struct arguments settings = suite_overlay(arena, &suite.settings, typed);
    if (!request_make(arena, &settings, &request, error) ||
        !choice_open(&intake->choice, request.draft.only, error))
        return false;
    for (size_t i = 0; i < suite.section_count; i++)
        if (!take_section(intake, &suite, i, typed))
            return false;
    settle_options(&request, job);
    job->cases = intake->chosen;
    job->keeps_functions = !request.denied[OPT_BY_FUNCTION] && saves_baseline(job) &&
                           job->cases.count <= MOST_CASES_WITH_FUNCTIONS;
    for (size_t i = 0; i < intake->part_count; i++)
        intake->parts[i].keeps_functions = job->keeps_functions;
    return cases_check_use(&settings, intake->all, error) &&
           settle_selection(arena, &request, job, error);
}

static bool take_command_line(struct intake *intake, struct request *request,
                              const struct arguments *typed, struct job *job)
{
    if (!choice_open(&intake->choice, request->draft.only, intake->error) ||
        !take_cases(intake, request, typed, 0, job))
        return false;
    if (runs_cases_apart(job))
        add_parts(intake, job);
    return true;
}

static bool check_choice(const struct intake *intake, const struct job *job)
{
    if (intake->chosen.count > 0 || intake->all.count == 0)
        return true;
    error_set(intake->error, "--only: no case matches '%s'", job->only);
    return error_remedy(intake->error, "the first is named '%s'",
                        command_name(intake->arena, intake->all.items));
}

static bool take_job(struct arena *arena, int argc, char **argv, struct job *job,
                     struct strings *hints, struct error *error)
{
    struct arguments typed;
    struct request request;
    if (!arguments_read(arena, argc, argv, &typed, error) ||
        !habits_check(arena, &typed, hints, error) || !request_make(arena, &typed, &request, error))
        return false;
    if (request.given[OPT_HELP] || request.given[OPT_VERSION]) {
        *job = (struct job){.mode = request.given[OPT_VERSION] ? MODE_VERSION : MODE_HELP};
        return true;
    }
    struct intake intake = {arena, error, .names.arena = arena};
    bool is_taken = request.draft.suite ? refusals_check_beside_suite(&request, error) &&
                                              take_suite(&intake, request.draft.suite, &typed, job)
                                        : take_command_line(&intake, &request, &typed, job);
    choice_close(&intake.choice);
    job->parts = intake.parts;
    job->part_count = intake.part_count;
    return is_taken && check_choice(&intake, job);
}

bool intake_job(struct arena *arena, int argc, char **argv, struct job *job, struct error *error)
{
    struct strings hints = {0};
    bool is_taken = take_job(arena, argc, argv, job, &hints, error);
    job->hints = hints;
    return is_taken;
}
