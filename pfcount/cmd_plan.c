#include "pfcount/cmd_plan.h"

#include "pfcount/report/plan.h"
#include "pfcount/say.h"
#include "pfcount/setting.h"
#include "pfcount/source/live/live.h"

/* Gives the status of a command that cannot be run, or 0. --prepare may yet build it. */
static int check_programs(struct arena *arena, const struct job *job, struct error *error)
{
    struct outcome outcome = {0};
    for (size_t i = 0; i < job->cases.count && !job->schedule.prepare; i++)
        if (!program_find(arena, job->cases.items[i].argv[0], &outcome, error))
            break;
    return outcome.exit_status;
}

int cmd_plan(struct arena *arena, const struct job *job, FILE *out, struct error *error)
{
    struct setting setting = {0};
    const struct source *source = &setting.main.source;
    int status = setting_open(&setting, arena, job, (struct source_listener){0}, error) &&
                         live_rehearse(source, error)
                     ? check_programs(arena, job, error)
                     : STATUS_FAILED;
    if (status == 0) {
        say_notes(&setting.notes);
        (job->output.format == FORMAT_JSON ? plan_print_json : plan_print_text)(source, out);
    }
    setting_close(&setting);
    return status;
}
