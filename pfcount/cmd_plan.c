#include "pfcount/cmd_plan.h"

#include "pfcount/measurement.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/plan.h"
#include "pfcount/say.h"
#include "pfcount/source/live/live.h"

void plan_describe(const struct source *source, FILE *out)
{
    if (source->ops == &live_source) {
        plan_print_text(source->arena, &live_state(source)->plan, &live_state(source)->roster, out);
        return;
    }
    for (size_t i = 0; i < source->quantities.count; i++)
        if (!source->quantities.items[i].hidden)
            fprintf(out, "%s: %s\n", source->ops->name,
                    escape_plain(source->arena, source->quantities.items[i].name));
}

int cmd_plan(struct arena *arena, const struct request *request, FILE *out, struct error *error)
{
    struct notes notes = {.arena = arena};
    struct source context = {.arena = arena, .request = request, .notes = &notes};
    context.launcher = launcher_new(arena, request, &notes);
    struct measurement measurement = {0};
    bool planned = measurement_open(&measurement, SOURCE_LIVE, context, error);
    if (planned) {
        const struct live *live = live_state(&measurement.source);
        say_notes(&notes);
        if (request->output.format == FORMAT_JSON)
            plan_print_json(arena, &live->plan, &live->roster, &notes, out);
        else
            plan_print_text(arena, &live->plan, &live->roster, out);
    }
    measurement_close(&measurement);
    launcher_close(context.launcher);
    return planned ? 0 : STATUS_FAILED;
}
