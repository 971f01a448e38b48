#include "pfcount/source/launch/suspension.h"

#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "pfcount/source/launch/state.h"

/* The other tasks get until they have been quiet for the first, to run their handlers and stop. */
#define QUIET_TIME (50 * NS_PER_MS)
#define LONGEST_DELAY NS_PER_SECOND

static const int job_signals[] = {SIGTSTP, SIGTTIN, SIGTTOU};

static void set_awaited(struct launcher *launcher, bool is_awaited)
{
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(job_signals); i++) {
        if (sigismember(&launcher->given_mask, job_signals[i]))
            continue;
        sigaddset(&signals, job_signals[i]);
        (is_awaited ? sigaddset : sigdelset)(&launcher->awaited, job_signals[i]);
    }
    sigprocmask(is_awaited ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
    if (launcher->signal_fd >= 0)
        signalfd(launcher->signal_fd, &launcher->awaited, 0);
}

void suspension_begin(struct suspension *suspension, struct launcher *launcher)
{
    if (launcher->job->scope.target == TARGET_PROCESSES)
        return;
    *suspension = (struct suspension){.launcher = launcher};
    set_awaited(launcher, true);
}

void suspension_end(struct suspension *suspension)
{
    if (suspension->launcher)
        set_awaited(suspension->launcher, false);
}

bool suspension_take(struct suspension *suspension, int signal)
{
    if (signal != SIGTSTP && signal != SIGTTIN && signal != SIGTTOU)
        return false;
    suspension->signal = signal;
    suspension->asked = suspension->last_status = clock_now();
    return true;
}

void suspension_see(struct suspension *suspension, bool is_command, int status)
{
    if (is_command)
        suspension->command_is_stopped =
            status >> 16 == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
    if (suspension->signal)
        suspension->last_status = clock_now();
}

uint64_t suspension_due(const struct suspension *suspension, uint64_t start)
{
    if (!suspension->signal || !suspension->command_is_stopped)
        return WAKE_NEVER;
    return MIN(suspension->last_status + QUIET_TIME, suspension->asked + LONGEST_DELAY) - start;
}

void suspension_stop(struct suspension *suspension)
{
    kill(getpid(), suspension->signal);
    suspension->signal = 0;
    set_awaited(suspension->launcher, false);
    set_awaited(suspension->launcher, true);
}
