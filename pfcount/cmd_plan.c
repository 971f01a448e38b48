#include "pfcount/cmd_plan.h"

#include "pfcount/report/plan.h"
#include "pfcount/say.h"
#include "pfcount/setting.h"
#include "pfcount/source/live/live.h"

/* Gives the status of a command that cannot be run, or 0. A hook may yet build it. */
static int check_programs(struct arena *arena, const struct job *job, struct error *error)
{
    struct outcome outcome = {0};
    for (const struct command *each = job->cases.items; each < job->cases.items + job->cases.count;
         each++)
        if (!each->setup && !each->prepare && !program_find(arena, each->argv[0], &outcome, error))
            break;
    return outcome.exit_status;
}

static int plan_part(const struct stage *stage, const struct job *job, FILE *out,
                     struct error *error)
{
    struct arena arena = {0};
    struct setting setting = {0};
    const struct source *source = &setting.main.source;
    int status = setting_open(&setting, &arena, stage, job, error) && live_rehearse(source, error)
                     ? check_programs(&arena, job, error)
                     : STATUS_FAILED;
    if (status == 0) {
        say_notes(&setting.notes);
        (job->output.format == FORMAT_JSON ? plan_print_json : plan_print_text)(source, out);
    }
    setting_close(&setting);
    arena_release(&arena);
    return status;
}

int cmd_plan(struct arena *arena, const struct job *job, FILE *out, struct error *error)
{
    struct stage stage = {0};
    int status = stage_open(&stage, arena, job, error) ? 0 : STATUS_FAILED;
    for (size_t i = 0; status == 0 && i < job_part_count(job); i++) {
        status = plan_part(&stage, job_part(job, i), out, error);
        if (status != 0 && job->suite)
            error_context(error, "%s", job_part(job, i)->cases.items->name);
    }
    stage_close(&stage);
    return status;
}
