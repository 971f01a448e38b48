#include "pfcount/parts.h"

#include "pfcount/report/plan.h"
#include "pfcount/report/report.h"
#include "pfcount/result/case_notes.h"
#include "pfcount/result/copy.h"
#include "pfcount/result/join.h"
#include "pfcount/saved/saved.h"
#include "pfcount/say.h"
#include "pfcount/series.h"
#include "pfcount/setting.h"
#include "pfcount/source/launch/crew.h"

/* The parts of one section are counted in one way. */
static bool part_is_like_last(const struct job *job, size_t index)
{
    return index > 0 &&
           job->parts[index].cases.items->sweep == job->parts[index - 1].cases.items->sweep;
}

struct result *parts_check(struct arena *arena, const struct stage *stage, const struct job *job,
                           struct error *error)
{
    static const char *const no_program[] = {"", NULL};
    struct result *result = result_new(arena, stage->atlas);
    bool is_open = true;
    for (size_t i = 0; is_open && i < job->part_count; i++) {
        if (part_is_like_last(job, i))
            continue;
        struct arena scratch = {0};
        struct setting setting = {0};
        struct job part = job->parts[i];
        const char *name = part.cases.items->name;
        part.cases = (struct commands){&(struct command){no_program, .name = name}, 1};
        is_open = setting_open(&setting, &scratch, stage, &part, error) ||
                  (job->suite && error_context(error, "%s", name));
        if (is_open && i == 0)
            copy_origin(result, setting.main.result);
        setting_close(&setting);
        arena_release(&scratch);
    }
    result->scope = job->scope;
    return is_open ? result : NULL;
}

/* What a worker wrote, until those before it are in. */
struct paper {
    struct arena arena;
    struct result *result;
};

struct muster {
    const struct stage *stage;
    const struct job *job;
    struct result *result;
    struct joiner *joiner;
    struct case_notes notes;
    struct progress progress;
    size_t joined, done;
    struct paper *papers;
};

/* Its cases, with no runs. `error` is NULL if they were not tried. */
static struct result *result_without_runs(struct arena *arena, const struct muster *muster,
                                          const struct job *part, const char *error)
{
    struct result *result = result_new(arena, muster->stage->atlas);
    copy_origin(result, muster->result);
    result->scope = part->scope;
    for (size_t i = 0; i < part->cases.count; i++)
        *ARENA_PUSH(arena, result->cases, result->case_count) =
            (struct case_result){part->cases.items[i], error ? STATUS_FAILED : 0, .error = error};
    return result;
}

/* One event's are enough to tell which function moved, and a suite has many cases. */
static void thin_functions(struct result *result)
{
    struct rows *rows = &result->rows;
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (!rows->items[i].point.at[AXIS_FUNCTION] || rows->items[i].measure->index == 0)
            rows->items[kept++] = rows->items[i];
    rows->count = kept;
}

/* Once joined, a measure no longer knows which cases may do without it. */
static void record_missing_values(struct result *result)
{
    for (size_t i = 0; i < result->rows.count; i++) {
        struct case_result *each = &result->cases[row_case(&result->rows.items[i])];
        if (row_lacks_value(&result->rows.items[i]) && !each->error && each->exit_status == 0)
            each->error = row_lack_words(result->arena, &result->rows.items[i]);
    }
}

static struct result *count_part(struct arena *arena, struct muster *muster, size_t index)
{
    const struct job *part = &muster->job->parts[index];
    struct setting *setting = ARENA_NEW(arena, struct setting, 1);
    struct error error;
    if (!setting_open(setting, arena, muster->stage, part, &error)) {
        setting_close(setting);
        return result_without_runs(arena, muster, part, error_text(arena, &error));
    }
    if (part->shows_plan)
        plan_print_text(&setting->main.source, stderr);
    struct series series = {&setting->main, &muster->stage->referee,
                            .progress = muster->job->part_count == 1 ? &muster->progress : NULL};
    series_run(&series, &error);
    setting_close(setting);
    if (setting->main.result->hides_functions)
        thin_functions(setting->main.result);
    record_missing_values(setting->main.result);
    return setting->main.result;
}

static void join_part(struct muster *muster, struct result *part)
{
    const struct job *job = &muster->job->parts[muster->joined++];
    const struct case_map *map = case_map_new(part->arena, part);
    struct simulator *simulator = &muster->result->simulator;
    if (!simulator->shell && part->simulator.shell)
        simulator->shell = arena_strdup(muster->result->arena, part->simulator.shell);
    for (size_t i = 0; i < part->case_count; i++) {
        /* JSON holds no stray bytes. */
        part->cases[i].command = job->cases.items[i];
        joiner_add(muster->joiner, map, i);
        if (part->cases[i].run_count > 0 || part->notes->count > 0)
            case_notes_add(&muster->notes, result_case_name(part->arena, part, i), part->notes);
    }
}

static int status_of_cases(const struct result *result)
{
    int status = 0;
    for (const struct case_result *each = result->cases; each < result->cases + result->case_count;
         each++)
        if ((each->failed_runs == 0 || each->error) && each->exit_status != 0 &&
            (status == 0 || status == STATUS_FAILED))
            status = each->exit_status;
    return status;
}

/* Returns whether more may be begun. */
static bool note_done(struct muster *muster, const struct result *part)
{
    if (muster->job->part_count > 1)
        progress_show(&muster->progress, ++muster->done, muster->job->part_count, "cases");
    return muster->job->suite || status_of_cases(part) == 0;
}

static void count_in_turn(struct muster *muster)
{
    for (bool goes_on = true; goes_on && muster->joined < muster->job->part_count &&
                              !launcher_interrupted(muster->stage->launcher);) {
        struct arena scratch = {0};
        struct result *part = count_part(&scratch, muster, muster->joined);
        join_part(muster, part);
        goes_on = note_done(muster, part);
        arena_release(&scratch);
    }
}

static void perform_part(void *context, size_t index, bool has_input, FILE *out)
{
    struct muster *muster = context;
    struct result *part = count_part(&muster->papers[index].arena, muster, index);
    if (!has_input)
        notes_add(part->notes,
                  "under --jobs the commands get no input from a pipe; redirect it from a file");
    report_finish(&(struct report){&(struct output_spec){.format = FORMAT_JSON}, .result = part},
                  out);
}

static bool take_part(void *context, size_t index, const char *text, size_t size)
{
    struct muster *muster = context;
    struct paper *paper = &muster->papers[index];
    struct error error;
    paper->result = result_new(&paper->arena, muster->stage->atlas);
    if (!text || !saved_parse(text, size, paper->result, &error))
        paper->result = result_without_runs(&paper->arena, muster, &muster->job->parts[index],
                                            "the process that counted it died");
    bool goes_on = note_done(muster, paper->result);
    while (muster->joined < muster->job->part_count &&
           (paper = &muster->papers[muster->joined])->result) {
        join_part(muster, paper->result);
        arena_release(&paper->arena);
    }
    return goes_on;
}

/* Gives why the rest were not begun, if that is an error. */
static const char *count_side_by_side(struct muster *muster)
{
    const struct job *job = muster->job;
    struct arena *arena = muster->result->arena;
    struct error error;
    muster->papers = ARENA_NEW(arena, struct paper, job->part_count);
    struct crew_work work = {muster, job->part_count, perform_part, take_part};
    return crew_run(muster->stage->launcher, job->workers, &work, &error)
               ? NULL
               : error_text(arena, &error);
}

int parts_run(const struct stage *stage, const struct job *job, struct result *result)
{
    struct muster muster = {stage, job, result, joiner_new(result),
                            .notes.texts.arena = result->arena};
    const char *error = NULL;
    if (job->workers > 1 && job->part_count > 1)
        error = count_side_by_side(&muster);
    else
        count_in_turn(&muster);
    progress_clear(&muster.progress);
    while (muster.joined < job->part_count)
        join_part(&muster,
                  result_without_runs(result->arena, &muster, &job->parts[muster.joined], error));
    joiner_finish(muster.joiner);
    case_notes_finish(&muster.notes, result->notes);
    int signal = launcher_interrupted(stage->launcher);
    return signal ? STATUS_SIGNALLED + signal : status_of_cases(result);
}
