/* Which signals pfcount waits for, and which of them ask it to stop. */
#include "pfcount/source/launch/state.h"

static bool traps_in_processes(const struct job *job)
{
    return job->scope.target == TARGET_PROCESSES &&
           (triggers_any(&job->scope.triggers) || scope_picks_programs(&job->scope));
}

void launcher_take_signals(struct launcher *launcher)
{
    static const int awaited[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGCHLD};
    /* While a file is being counted, nothing waits for signals, so they must take their course. */
    bool reads_file = launcher->job->scope.target == TARGET_FILE;
    sigemptyset(&launcher->awaited);
    for (size_t i = 0; !reads_file && i < COUNT_OF(awaited); i++)
        sigaddset(&launcher->awaited, awaited[i]);
    /* These two would kill pfcount with the results unprinted; blocked, they become errors. */
    sigset_t blocked = launcher->awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    /* A process that is attached to would freeze at its next trap if pfcount were suspended. */
    if (job_has_part(launcher->job, traps_in_processes)) {
        sigaddset(&blocked, SIGTSTP);
        sigaddset(&blocked, SIGTTIN);
        sigaddset(&blocked, SIGTTOU);
    }
    sigprocmask(SIG_BLOCK, &blocked, &launcher->given_mask);
    /* With SIGCHLD ignored, the kernel would throw the command's status away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &launcher->given_child_action);
}

bool launcher_heeds(const struct launcher *launcher, int signal_number)
{
    struct sigaction action;
    return signal_number > 0 && signal_number != SIGCHLD &&
           !sigismember(&launcher->given_mask, signal_number) &&
           sigaction(signal_number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

bool signal_is_from_keyboard(const siginfo_t *signal)
{
    return signal->si_code == SI_KERNEL && signal->si_signo != SIGHUP;
}

bool signal_asks_to_stop(int signal_number)
{
    return signal_number != SIGUSR1 && signal_number != SIGUSR2;
}

int launcher_interrupted(struct launcher *launcher)
{
    sigset_t stopping = launcher->awaited;
    sigdelset(&stopping, SIGCHLD);
    sigdelset(&stopping, SIGUSR1);
    sigdelset(&stopping, SIGUSR2);
    int pending = 0;
    while (!launcher->interrupted_by &&
           (pending = sigtimedwait(&stopping, NULL, &(struct timespec){0})) > 0)
        if (launcher_heeds(launcher, pending))
            launcher->interrupted_by = pending;
    return launcher->interrupted_by;
}
