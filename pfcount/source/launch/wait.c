/* The one loop that waits: for the command and its orphans, signals, timers and descriptors. */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "pfcount/source/launch/state.h"
#include "pfcount/source/launch/suspension.h"

/* How long the orphans of a command that was told to stop get to follow it. */
#define ORPHAN_GRACE NS_PER_SECOND

/* The kernel looks at every followed task in a wait for any, so such sweeps are spaced out. */
#define SWEEP_PAUSE_PER_TASK UINT64_C(500)

enum {
    STATUSES_AT_ONCE = 256,
    FEW_TASKS = 64,
    DRAIN_BYTES = 1 << 16,
};
enum {
    SIGNAL_SLOT,
    INPUT_SLOT,
    DRAIN_SLOT,
    CHANNEL_SLOT,
    HOOK_SLOTS
};

struct waiter {
    struct child *child;
    struct launcher *launcher;
    struct wait_hooks hooks;
    struct outcome *outcome;
    struct error *error;
    struct arena arena;
    struct pollfd *slots;
    char *waste;
    bool failed;
    bool command_running;
    bool has_children;
    struct relatives orphans_told;
    struct rusage children; /* While tasks are followed: RUSAGE_CHILDREN, at the last death. */
    int stop_signal;        /* What the command was told to stop with, or 0. */
    /* Nanoseconds since the release. */
    uint64_t next_wake, timeout, grace_end;
    uint64_t last_sweep, next_sweep;
    struct suspension suspension;
};

static uint64_t elapsed(const struct waiter *waiter)
{
    return clock_now() - waiter->child->started;
}

static uint64_t nanoseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_usec * 1000;
}

static void add_usage(struct outcome *outcome, const struct rusage *usage)
{
    outcome->user_time += nanoseconds(usage->ru_utime);
    outcome->system_time += nanoseconds(usage->ru_stime);
    outcome->max_rss = MAX(outcome->max_rss, (uint64_t)usage->ru_maxrss * 1024);
    outcome->minor_faults += (uint64_t)usage->ru_minflt;
    outcome->major_faults += (uint64_t)usage->ru_majflt;
    outcome->context_switches += (uint64_t)(usage->ru_nvcsw + usage->ru_nivcsw);
}

/*
 * The end of a followed task is reported to pfcount too, with usage that its process or parent
 * will report again. The kernel adds only true children to RUSAGE_CHILDREN.
 */
static bool was_own_child(struct waiter *waiter)
{
    struct rusage before = waiter->children;
    getrusage(RUSAGE_CHILDREN, &waiter->children);
    const struct rusage *now = &waiter->children;
    return now->ru_minflt != before.ru_minflt || now->ru_nvcsw != before.ru_nvcsw ||
           timercmp(&now->ru_utime, &before.ru_utime, !=) ||
           timercmp(&now->ru_stime, &before.ru_stime, !=);
}

static void take_status(struct waiter *waiter, pid_t pid, int status, const struct rusage *usage)
{
    const struct wait_hooks *hooks = &waiter->hooks;
    const struct relatives *strangers = &waiter->launcher->family.strangers;
    struct outcome *outcome = waiter->outcome;
    bool is_command = waiter->command_running && pid == waiter->child->pid;
    if (hooks->task_changed && WIFSTOPPED(status))
        launcher_expect(waiter->launcher, pid);
    suspension_see(&waiter->suspension, is_command, status);
    if ((hooks->task_changed && hooks->task_changed(hooks->context, pid, status)) ||
        WIFSTOPPED(status) || (hooks->task_changed && !was_own_child(waiter) && !is_command) ||
        relatives_have(strangers, pid))
        return;
    add_usage(outcome, usage);
    outcome->has_doubtful_orphan |= !is_command && strangers->count > 0;
    if (is_command) {
        waiter->command_running = false;
        outcome->killed_by = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        outcome->exit_status =
            outcome->killed_by ? STATUS_SIGNALLED + outcome->killed_by : WEXITSTATUS(status);
    }
    if (!waiter->command_running)
        outcome->real_time = elapsed(waiter);
}

void launcher_expect(struct launcher *launcher, pid_t task)
{
    size_t place = 0;
    while (place < EXPECTED_TASKS - 1 && launcher->expected[place] != task)
        place++;
    memmove(launcher->expected + 1, launcher->expected, place * sizeof task);
    launcher->expected[0] = task;
}

static size_t followed_tasks(const struct waiter *waiter)
{
    return waiter->hooks.followed ? *waiter->hooks.followed : 0;
}

/* The kernel sums a process's usage over all its threads, so that is not asked for at a stop. */
static pid_t reap_one(struct waiter *waiter, pid_t which)
{
    siginfo_t next = {0};
    if (followed_tasks(waiter) > FEW_TASKS) {
        if (waitid(which < 0 ? P_ALL : P_PID, (id_t)which, &next, WEXITED | WNOHANG | WNOWAIT) != 0)
            return -1;
        which = next.si_pid;
    }
    struct rusage usage = {0};
    int status = 0;
    pid_t pid =
        which ? wait4(which, &status, WNOHANG, next.si_code == CLD_TRAPPED ? NULL : &usage) : 0;
    if (pid > 0)
        take_status(waiter, pid, status, &usage);
    return pid;
}

/* Followed tasks can keep this busy for ever, so it gives signals and timers their turn. */
static void sweep(struct waiter *waiter)
{
    waiter->next_sweep = WAKE_NEVER;
    for (int turn = 0; turn < STATUSES_AT_ONCE; turn++) {
        pid_t pid = reap_one(waiter, -1);
        waiter->has_children = pid >= 0;
        if (pid <= 0) {
            waiter->last_sweep = elapsed(waiter);
            return;
        }
    }
    waiter->next_sweep = 0;
}

/* Signals merge, so `sender` may not be the only one. It is most often one that stopped lately. */
static void reap(struct waiter *waiter, pid_t sender)
{
    size_t followed = followed_tasks(waiter);
    if (followed <= FEW_TASKS) {
        sweep(waiter);
        return;
    }
    pid_t expected[EXPECTED_TASKS];
    memcpy(expected, waiter->launcher->expected, sizeof expected);
    if (sender > 0)
        reap_one(waiter, sender);
    for (size_t i = 0; i < EXPECTED_TASKS; i++)
        if (expected[i] > 0 && expected[i] != sender)
            reap_one(waiter, expected[i]);
    waiter->has_children = true;
    waiter->next_sweep =
        MIN(waiter->next_sweep, waiter->last_sweep + followed * SWEEP_PAUSE_PER_TASK);
}

static void take_signal(struct waiter *waiter, const siginfo_t *signal)
{
    if (signal->si_signo == SIGCHLD)
        reap(waiter, signal->si_pid);
    if (suspension_take(&waiter->suspension, signal->si_signo) ||
        !launcher_heeds(waiter->launcher, signal->si_signo))
        return;
    /* The orphans of a hook that is stopped must be stopped too. */
    if (waiter->launcher->in_hook && signal_asks_to_stop(signal->si_signo))
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (waiter->command_running && !signal_is_from_keyboard(signal))
        kill(waiter->child->pid, signal->si_signo);
    if (signal_asks_to_stop(signal->si_signo))
        waiter->stop_signal = waiter->launcher->interrupted_by = signal->si_signo;
}

static void time_out(struct waiter *waiter)
{
    waiter->timeout = WAKE_NEVER;
    waiter->outcome->timed_out = true;
    waiter->stop_signal = SIGTERM;
    if (waiter->command_running) {
        kill(waiter->child->pid, SIGTERM);
        kill(waiter->child->pid, SIGCONT);
    }
}

static void drain_output(struct waiter *waiter)
{
    if (!waiter->waste)
        waiter->waste = arena_alloc(&waiter->arena, DRAIN_BYTES, 1);
    if (read(waiter->launcher->drain[0], waiter->waste, DRAIN_BYTES) >= 0 || errno == EAGAIN)
        return;
    waiter->failed =
        !error_set(waiter->error, "cannot read the command's output: %s", strerror(errno));
    file_close(&waiter->launcher->drain[0]);
}

/* Returns whether a descriptor of the hooks is ready. */
static bool poll_descriptors(struct waiter *waiter, const struct timespec *limit)
{
    struct launcher *launcher = waiter->launcher;
    size_t hook_fds = waiter->hooks.fd_count;
    if (launcher->signal_fd < 0)
        launcher->signal_fd = signalfd(-1, &launcher->awaited, SFD_CLOEXEC);
    waiter->slots[SIGNAL_SLOT] = (struct pollfd){.fd = launcher->signal_fd, .events = POLLIN};
    waiter->slots[INPUT_SLOT] = input_wanted(&launcher->input);
    waiter->slots[DRAIN_SLOT] = (struct pollfd){.fd = launcher->drain[0], .events = POLLIN};
    waiter->slots[CHANNEL_SLOT] =
        waiter->hooks.channel ? *waiter->hooks.channel : (struct pollfd){.fd = -1};
    for (size_t i = 0; i < hook_fds; i++)
        waiter->slots[HOOK_SLOTS + i] = waiter->hooks.fds[i];
    /* Out of descriptors, signals are looked for from time to time. */
    static const struct timespec soon = {.tv_nsec = NS_PER_MS};
    ppoll(waiter->slots, HOOK_SLOTS + hook_fds, launcher->signal_fd < 0 ? &soon : limit, NULL);
    if (waiter->slots[INPUT_SLOT].revents && !input_relay(&launcher->input, waiter->error))
        waiter->failed = true;
    if (waiter->slots[DRAIN_SLOT].revents)
        drain_output(waiter);
    for (size_t i = CHANNEL_SLOT; i < HOOK_SLOTS + hook_fds; i++)
        if (waiter->slots[i].revents)
            return true;
    return false;
}

static void wait_once(struct waiter *waiter)
{
    uint64_t deadline = MIN(waiter->next_wake, MIN(waiter->timeout, waiter->grace_end));
    deadline = MIN(deadline, MIN(waiter->next_sweep,
                                 suspension_due(&waiter->suspension, waiter->child->started)));
    uint64_t left = deadline - MIN(deadline, elapsed(waiter));
    struct timespec time_left = {(time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND)};
    const struct timespec *limit = deadline >= WAIT_DONE ? NULL : &time_left;
    bool ready = false;
    if (waiter->hooks.fd_count > 0 || waiter->hooks.channel || waiter->launcher->input.relay >= 0 ||
        waiter->launcher->drain[0] >= 0) {
        ready = poll_descriptors(waiter, limit);
        time_left = (struct timespec){0};
        limit = &time_left;
    }
    siginfo_t signal;
    if (sigtimedwait(&waiter->launcher->awaited, &signal, limit) > 0)
        take_signal(waiter, &signal);
    uint64_t now = elapsed(waiter);
    if (now >= waiter->next_sweep)
        sweep(waiter);
    if (now >= suspension_due(&waiter->suspension, waiter->child->started))
        suspension_stop(&waiter->suspension);
    if (now >= waiter->timeout)
        time_out(waiter);
    if (waiter->hooks.wake && (ready || now >= waiter->next_wake))
        waiter->next_wake = waiter->hooks.wake(waiter->hooks.context, now);
}

/* A shell that is told to stop leaves its pipeline behind. Daemons, in other groups, are spared. */
static void stop_orphans(struct waiter *waiter, struct relatives orphans)
{
    if (waiter->grace_end == WAKE_NEVER)
        waiter->grace_end = elapsed(waiter) + ORPHAN_GRACE;
    if (waiter->stop_signal != SIGTERM && waiter->stop_signal != SIGHUP)
        return;
    struct relatives *told = &waiter->orphans_told;
    for (size_t i = 0; i < orphans.count; i++) {
        struct relative orphan = orphans.items[i];
        if (orphan.pid > 0 && orphan.process_group == getpgrp() &&
            !relatives_have(told, orphan.pid)) {
            kill(orphan.pid, waiter->stop_signal);
            ARENA_PUSH(&waiter->arena, told->items, told->count)->pid = orphan.pid;
        }
    }
}

static void note_survivors(struct waiter *waiter, struct relatives survivors)
{
    const struct job *job = waiter->launcher->job;
    waiter->outcome->survivors = survivors.count;
    if (waiter->launcher->in_hook || job->scope.target != TARGET_COMMAND ||
        job->scope.first_task_only)
        return;
    notes_add(waiter->launcher->notes,
              "%zu descendant%s outlived the command (%s%s), so the counts are partial%s",
              survivors.count, text_plural(survivors.count), survivors.items[0].name,
              survivors.count > 1 ? ", ..." : "",
              job->schedule.wait_all ? "" : "; --wait-all waits for descendants");
}

static bool waits_for_orphans(struct waiter *waiter)
{
    const struct launcher *launcher = waiter->launcher;
    bool wait_all = launcher->job->schedule.wait_all && !launcher->in_hook && !waiter->stop_signal;
    if (!waiter->has_children || (wait_all && launcher->family.strangers.count == 0))
        return waiter->has_children;
    struct arena scratch = {0};
    struct relatives orphans = family_survivors(&launcher->family, &scratch);
    if (waiter->stop_signal)
        stop_orphans(waiter, orphans);
    bool waits = orphans.count > 0 &&
                 (wait_all || (waiter->stop_signal && elapsed(waiter) < waiter->grace_end));
    if (orphans.count > 0 && !waits)
        note_survivors(waiter, orphans);
    arena_release(&scratch);
    return waits;
}

static bool goes_on(struct waiter *waiter)
{
    if (waiter->child->pid > 0)
        return waiter->command_running || waits_for_orphans(waiter);
    waiter->outcome->real_time = elapsed(waiter);
    return !waiter->stop_signal && waiter->next_wake != WAIT_DONE;
}

/* The child's word on a failed exec; or 0 once the gate has closed, or if nothing came. */
static int exec_failure(const struct child *child, int flags)
{
    int failure = 0;
    return recv(child->gate, &failure, sizeof failure, flags) == sizeof failure ? failure : 0;
}

static bool check_started(const struct child *child, int failure, struct outcome *outcome,
                          struct error *error)
{
    if (failure < 0)
        return error_set(error, "cannot set up the process for %s: %s", child->name,
                         strerror(-failure));
    return failure == 0 || program_cannot_run(child->program, failure, outcome, error);
}

static void release(struct waiter *waiter)
{
    const struct job *job = waiter->launcher->job;
    struct child *child = waiter->child;
    if (job->scope.timeout && !waiter->launcher->in_hook)
        waiter->timeout = job->scope.start_delay + job->scope.timeout;
    /* A Ctrl-C from before the fork has not reached the child. */
    waiter->stop_signal = launcher_interrupted(waiter->launcher);
    if (waiter->stop_signal && child->pid > 0)
        kill(child->pid, waiter->stop_signal);
    if (waiter->hooks.task_changed)
        getrusage(RUSAGE_CHILDREN, &waiter->children);
    child->started = clock_now();
    /* If this fails the child is dead, and its status will say so. */
    if (child->pid > 0)
        send(child->gate, "", 1, MSG_NOSIGNAL);
    if (child->pid > 0 && (waiter->hooks.after_exec || waiter->launcher->birth.borrows_memory))
        exec_failure(child, MSG_PEEK);
    if (waiter->hooks.wake)
        waiter->next_wake = waiter->hooks.wake(waiter->hooks.context, elapsed(waiter));
}

bool child_wait(struct child *child, const struct wait_hooks *hooks, struct outcome *outcome,
                struct error *error)
{
    struct waiter waiter = {
        .child = child,
        .launcher = child->launcher,
        .hooks = hooks ? *hooks : (struct wait_hooks){0},
        .outcome = outcome,
        .error = error,
        .command_running = child->pid > 0,
        .next_wake = WAKE_NEVER,
        .timeout = WAKE_NEVER,
        .grace_end = WAKE_NEVER,
        .next_sweep = WAKE_NEVER,
    };
    *outcome = (struct outcome){0};
    waiter.slots = ARENA_NEW(&waiter.arena, struct pollfd, HOOK_SLOTS + waiter.hooks.fd_count);
    if (waiter.hooks.task_changed)
        suspension_begin(&waiter.suspension, child->launcher);
    release(&waiter);
    while (goes_on(&waiter))
        wait_once(&waiter);
    suspension_end(&waiter.suspension);
    arena_release(&waiter.arena);
    input_end_run(&child->launcher->input);
    outcome->interrupted_by = child->launcher->interrupted_by;
    outcome->rss_before_exec = stub_peak(&child->launcher->stub);
    if (outcome->timed_out)
        outcome->exit_status = 0;
    if (child->pid <= 0)
        return true;
    int failure = exec_failure(child, MSG_DONTWAIT);
    file_close(&child->gate);
    return check_started(child, failure, outcome, error) && !waiter.failed;
}
