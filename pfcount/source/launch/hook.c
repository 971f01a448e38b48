/* The lines of --setup, --prepare and --cleanup. */
#include <sys/prctl.h>

#include "pfcount/source/launch/state.h"

static bool run_line(struct launcher *launcher, const char *line, struct outcome *outcome,
                     struct error *error)
{
    struct arena scratch = {0};
    struct child child;
    launcher->in_hook = true;
    /* Its orphans, and theirs in turn, would pass for the command's. */
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    bool ran = child_start(launcher, shell_command(&scratch, line).argv, &child, error) &&
               child_wait(&child, NULL, outcome, error);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    launcher->in_hook = false;
    arena_release(&scratch);
    return ran;
}

bool launcher_hook(struct launcher *launcher, enum hook hook, const struct command *command,
                   struct outcome *outcome, struct error *error)
{
    static const char *const names[] = {
        [HOOK_SETUP] = "setup", [HOOK_PREPARE] = "prepare", [HOOK_CLEANUP] = "cleanup"};
    *outcome = (struct outcome){0};
    if (!command)
        return true;
    const char *const lines[] = {[HOOK_SETUP] = command->setup,
                                 [HOOK_PREPARE] = command->prepare,
                                 [HOOK_CLEANUP] = command->cleanup};
    if (!lines[hook])
        return true;
    int earlier_signal = launcher_interrupted(launcher);
    if (hook == HOOK_CLEANUP)
        launcher->interrupted_by = 0;
    bool ran = run_line(launcher, lines[hook], outcome, error);
    if (earlier_signal)
        launcher->interrupted_by = earlier_signal;
    if (!ran || outcome->exit_status == 0 || outcome->interrupted_by)
        return ran;
    return error_set(error, "--%s failed with status %d: %s", names[hook], outcome->exit_status,
                     lines[hook]);
}
