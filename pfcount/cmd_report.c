#include "pfcount/cmd_report.h"

#include "pfcount/conclusion.h"
#include "pfcount/publish.h"
#include "pfcount/saved/load.h"
#include "pfcount/say.h"

static bool check_profile(const struct job *job, const struct result *result, struct error *error)
{
    if (job->output.format != FORMAT_CALLGRIND ||
        (result->case_count < 2 && rows_have(&result->rows, AXIS_BIT(AXIS_FUNCTION))))
        return true;
    error_set(error, "--format callgrind needs the functions of one command");
    return error_remedy(error, "save a result of one, with --simulate --by-function");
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
    struct conclusion conclusion;
    conclude(&conclusion, job, result, baseline, 0);
    return publish_result(&publisher, result, &conclusion);
}
