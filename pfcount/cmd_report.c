#include "pfcount/cmd_report.h"

#include "pfcount/judge.h"
#include "pfcount/publish.h"
#include "pfcount/saved/load.h"
#include "pfcount/say.h"

int cmd_report(struct arena *arena, const struct request *request)
{
    struct notes notes = {.arena = arena};
    struct result result = {.arena = arena, .notes = &notes};
    struct result *baseline = NULL;
    struct publisher publisher;
    struct error error;
    if (!load_reports(arena, request, &result, &error) ||
        !baseline_load(arena, request, &baseline, &error) ||
        !publisher_open(&publisher, request, &result, &error))
        return say_error(&error);
    return publish_result(&publisher, request, &result, baseline, 0);
}
