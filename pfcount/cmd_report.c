#include "pfcount/cmd_report.h"

#include "pfcount/conclusion.h"
#include "pfcount/publish.h"
#include "pfcount/saved/load.h"
#include "pfcount/say.h"

int cmd_report(struct arena *arena, const struct job *job)
{
    struct result *result = result_new(arena, atlas_new(arena));
    struct result *baseline = NULL;
    struct publisher publisher;
    struct error error;
    if (!load_reports(job, result, &error) ||
        !load_baseline(arena, result->atlas, job, &baseline, &error) ||
        !publisher_open(&publisher, job, result, &error))
        return say_error(&error);
    struct conclusion conclusion;
    conclude(&conclusion, job, result, baseline, 0);
    return publish_result(&publisher, result, &conclusion);
}
