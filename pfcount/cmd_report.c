#include "pfcount/cmd_report.h"

#include "pfcount/conclusion.h"
#include "pfcount/publish.h"
#include "pfcount/saved/load.h"
#include "pfcount/say.h"

static bool check_profile(const struct job *job, const struct result *result, struct error *error)
{
    if (!job_writes(job, FORMAT_CALLGRIND) ||
        (result->case_count < 2 && rows_have(&result->rows, AXIS_BIT(AXIS_FUNCTION))))
        return true;
    error_set(error, "--format callgrind needs the functions of one command");
    return error_remedy(error, "save a result of one, with --simulate --by-function");
}

static void add_tags(struct result *result, struct pairs added)
{
    struct pairs tags = {0};
    for (size_t i = 0; i < result->tags.count; i++)
        if (!pairs_value(added, result->tags.items[i].key))
            pairs_add(result->arena, &tags, result->tags.items[i].key, result->tags.items[i].value);
    for (size_t i = 0; i < added.count; i++)
        pairs_add(result->arena, &tags, added.items[i].key, added.items[i].value);
    result->tags = tags;
}

int cmd_report(struct arena *arena, const struct job *job)
{
    struct result *result = result_new(arena, atlas_new(arena));
    struct result *baseline = NULL;
    struct publisher publisher;
    struct error error;
    if (!load_reports(job, result, &error) || !check_profile(job, result, &error) ||
        !load_baseline(arena, result->atlas, job, &baseline, &error) ||
        !publisher_open(&publisher, job, result, &error))
        return say_error(&error);
    notes_append(result->notes, &job->selection.notes);
    add_tags(result, job->tags);
    struct referee referee = referee_make(baseline, result_has_names(result), result->suite);
    struct conclusion conclusion;
    conclude(&conclusion, job, result, &referee, 0);
    return publish_result(&publisher, result, &conclusion);
}
