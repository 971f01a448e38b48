#include "pfcount/source/follow/guard.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PID_LIMIT = 1 << 22,
    BITMAP_BYTES = PID_LIMIT / CHAR_BIT,
};

static unsigned char bit_of(pid_t process)
{
    return (unsigned char)(1U << process % CHAR_BIT);
}

static void await_death(pid_t parent)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    while (getppid() == parent)
        sigwaitinfo(&signals, NULL);
}

static _Noreturn void stand_guard(const unsigned char *covered, pid_t parent)
{
    /* What kills pfcount by its name or its process group must miss the guard. */
    prctl(PR_SET_NAME, "trap-guard");
    setsid();
    await_death(parent);
    for (pid_t process = 1; process < PID_LIMIT; process++)
        if (covered[process / CHAR_BIT] & bit_of(process))
            kill(process, SIGCONT);
    _exit(0);
}

bool guard_start(struct guard *guard, struct error *error)
{
    void *covered =
        mmap(NULL, BITMAP_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (covered == MAP_FAILED)
        return error_set(error, "cannot map memory: %s", strerror(errno));
    guard->covered = covered;
    pid_t parent = getpid();
    /* A fork with no exit signal, which wait does not take for one of the command's processes. */
    guard->pid = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (guard->pid == 0)
        stand_guard(covered, parent);
    return guard->pid > 0 || error_set(error, "cannot fork: %s", strerror(errno));
}

void guard_cover(struct guard *guard, pid_t process, bool covered)
{
    if (!guard->covered)
        return;
    if (covered)
        guard->covered[process / CHAR_BIT] |= bit_of(process);
    else
        guard->covered[process / CHAR_BIT] &= (unsigned char)~bit_of(process);
}

void guard_stop(struct guard *guard)
{
    if (guard->pid > 0) {
        kill(guard->pid, SIGKILL);
        waitpid(guard->pid, NULL, (int)__WCLONE);
    }
    if (guard->covered)
        munmap(guard->covered, BITMAP_BYTES);
    *guard = (struct guard){0};
}
