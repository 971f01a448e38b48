#include "pfcount/cmd_history.h"

#include "pfcount/history/read.h"
#include "pfcount/publish.h"
#include "pfcount/say.h"

int cmd_history(struct arena *arena, const struct job *job)
{
    struct result *blank = result_new(arena, atlas_new(arena));
    struct publisher publisher;
    struct error error;
    const struct history *history = history_read(arena, job, blank->notes, &error);
    if (!history || !publisher_open(&publisher, job, blank, &error)) {
        say_notes(blank->notes);
        return say_error(&error);
    }
    for (size_t i = 0; i < publisher.count; i++)
        publisher.outlets[i].report.history = history;
    return publish_result(&publisher, blank, &(struct conclusion){0});
}
