#include "pfcount/source/follow/follower.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/host_file.h"
#include "pfcount/source/follow/sigcont.h"

enum {
    MAX_TICKS_UNCLAIMED = 10,
    RELEASE_POLL_MICROSECONDS = 200,
};

struct process {
    pid_t id;
    size_t task_count;
    struct image *image;
    struct process *next_attached;
};

struct task {
    struct task *next;
    pid_t id;
    /* NULL while a new task, whose first stop came early, waits for its creator to report it. */
    struct process *process;
    int first_status;
    unsigned ticks_unclaimed;
    bool has_run;
    bool is_new_thread;
    bool stepping;
    bool awaits_sigcont;
    struct escort escort;
};

static struct task **link_to(struct follower *follower, pid_t id)
{
    struct task **link = &follower->buckets[id % TASK_BUCKETS];
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    return link;
}

static struct task *add_task(struct follower *follower, pid_t id)
{
    struct task *task = memory_checked(calloc(1, sizeof *task));
    task->id = id;
    follower->task_count++;
    return *link_to(follower, id) = task;
}

static void remove_task(struct follower *follower, struct task *task)
{
    struct process *process = task->process;
    if (process)
        escort_end(&task->escort, false);
    if (process && --process->task_count == 0) {
        guard_cover(follower->guard, process->id, false);
        image_free(process->image);
        free(process);
    }
    *link_to(follower, task->id) = task->next;
    follower->task_count--;
    free(task);
}

/* `visit` may remove the task that it is given. */
static void visit_tasks(struct follower *follower, const struct process *only,
                        void (*visit)(struct follower *, struct task *))
{
    for (size_t i = 0; i < TASK_BUCKETS; i++) {
        for (struct task *task = follower->buckets[i], *next = NULL; task; task = next) {
            next = task->next;
            if (!only || task->process == only)
                visit(follower, task);
        }
    }
}

static struct process *new_process(struct follower *follower, pid_t id, const struct image *parent)
{
    struct process *process = memory_checked(calloc(1, sizeof *process));
    *process = (struct process){.id = id, .image = image_new(follower->rules->landmarks, parent)};
    guard_cover(follower->guard, id, true);
    return process;
}

static void join_process(struct follower *follower, struct task *task, struct process *process,
                         const struct escort *creator)
{
    task->process = process;
    process->task_count++;
    task->escort = (struct escort){.rules = follower->rules,
                                   .process = process->id,
                                   .task = task->id,
                                   .image = process->image};
    if (!follower->releasing)
        escort_begin(&task->escort, creator);
}

static bool seize(const struct follower *follower, pid_t id)
{
    uintptr_t options = PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
    if (!follower->rules->source->job->scope.first_task_only)
        options |= PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
    return ptrace(PTRACE_SEIZE, id, NULL, (void *)options) == 0;
}

bool follower_seize(struct follower *follower, pid_t child, struct error *error)
{
    if (!seize(follower, child)) {
        error_set(error, "cannot trace the command: %s", strerror(errno));
        return error_remedy(error, "ptrace must be allowed (kernel.yama.ptrace_scope of 1 or less, "
                                   "and no seccomp filter), and no debugger may be attached");
    }
    join_process(follower, add_task(follower, child), new_process(follower, child, NULL), NULL);
    return true;
}

/* A thread that a seized one has just made is followed already, and its creator will report it. */
static bool needs_no_seizing(pid_t thread)
{
    struct arena scratch = {0};
    const char *status = process_read(&scratch, "/proc/%d/status", thread);
    bool needs_none = !status || strstr(status, "\nState:\tZ") || strstr(status, "\nState:\tX") ||
                      strstr(status, arena_printf(&scratch, "\nTracerPid:\t%d\n", getpid()));
    arena_release(&scratch);
    return needs_none;
}

bool follower_attach(struct follower *follower, pid_t process, pid_t thread,
                     const struct image *image, struct error *error)
{
    if (*link_to(follower, thread))
        return true;
    if (!seize(follower, thread)) {
        error_set(error, "cannot trace process %d: %s", process, strerror(errno));
        error_remedy(error, "that needs root, or the process's own user and a "
                            "kernel.yama.ptrace_scope of 0, and no other tracer; -e mem:NAME:x "
                            "counts calls without tracing");
        return needs_no_seizing(thread);
    }
    struct process *known = follower->attached;
    while (known && known->id != process)
        known = known->next_attached;
    if (!known) {
        known = new_process(follower, process, image);
        known->next_attached = follower->attached;
        follower->attached = known;
    }
    struct task *task = add_task(follower, thread);
    task->has_run = follower->command_started = true;
    join_process(follower, task, known, NULL);
    escort_attach(&task->escort);
    return true;
}

static void detach(struct follower *follower, struct task *task, int signal)
{
    pid_t id = task->id;
    remove_task(follower, task);
    ptrace(PTRACE_DETACH, id, NULL, (void *)(intptr_t)signal);
}

static pid_t event_task(pid_t id)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, id, NULL, &message);
    return (pid_t)message;
}

static void claim_new_task(struct follower *follower, const struct task *creator)
{
    pid_t id = event_task(creator->id);
    if (id == 0)
        return;
    struct task *early = *link_to(follower, id);
    bool is_thread = tgkill(creator->process->id, id, 0) == 0;
    struct task *task = early ? early : add_task(follower, id);
    task->is_new_thread = is_thread;
    launcher_expect(follower->rules->source->launcher, id);
    join_process(follower, task,
                 is_thread ? creator->process : new_process(follower, id, creator->process->image),
                 &creator->escort);
    if (early)
        follower_handle(follower, id, early->first_status);
}

/* A thread that execs takes over the id of its process. */
static void rename_after_exec(struct follower *follower, pid_t id)
{
    struct task *task = *link_to(follower, event_task(id));
    if (!task || task->id == id)
        return;
    if (*link_to(follower, id))
        remove_task(follower, *link_to(follower, id));
    *link_to(follower, task->id) = task->next;
    task->next = NULL;
    task->id = task->escort.task = id;
    *link_to(follower, id) = task;
}

static void follow_image(struct follower *follower, struct task *task)
{
    (void)follower;
    escort_follow(&task->escort);
}

/* The signal that the task was about to take, unless pfcount caused it. */
static int own_signal(const struct task *task, int signal)
{
    siginfo_t info;
    bool suspect = signal == SIGSTOP || (signal == SIGTRAP && task->stepping);
    if (!suspect || ptrace(PTRACE_GETSIGINFO, task->id, NULL, &info) != 0)
        return signal;
    /* Stepping into a signal handler is reported with a code of SIGTRAP. */
    bool is_step = signal == SIGTRAP && (info.si_code == TRAP_TRACE || info.si_code == SIGTRAP);
    return trap_sent(&info) || is_step ? 0 : signal;
}

static bool has_trap_pending(pid_t id)
{
    siginfo_t info;
    for (struct __ptrace_peeksiginfo_args which = {.nr = 1};
         ptrace(PTRACE_PEEKSIGINFO, id, &which, &info) == 1; which.off++)
        if (trap_sent(&info))
            return true;
    return false;
}

/* `passed` is the signal that the task gets from this stop. */
static void keep_sigcont(struct task *task, int status, int passed)
{
    bool from_trap = status >> 8 == SIGSTOP && passed == 0;
    if (status >> 8 == (PTRACE_EVENT_STOP << 8 | SIGTRAP))
        task->awaits_sigcont =
            task->has_run && task->process->task_count == 1 && sigcont_is_awaited(task->id);
    else if (from_trap && task->awaits_sigcont)
        sigcont_repeat(task->id);
    if (from_trap || passed == SIGCONT || passed == SIGSTOP || passed == SIGTSTP ||
        passed == SIGTTIN || passed == SIGTTOU)
        task->awaits_sigcont = false;
}

static void resume(struct follower *follower, struct task *task, int status, bool mid_step)
{
    int event = status >> 16;
    int signal = event == 0 ? own_signal(task, WSTOPSIG(status)) : 0;
    bool job_stopped = event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP;
    if (!follower->releasing)
        keep_sigcont(task, status, signal);
    task->has_run = true;
    task->stepping = mid_step;
    if (event == PTRACE_EVENT_EXIT ||
        (follower->releasing && (job_stopped || !has_trap_pending(task->id))))
        detach(follower, task, signal);
    else if (job_stopped)
        ptrace(PTRACE_LISTEN, task->id, NULL, NULL);
    else
        ptrace(mid_step ? PTRACE_SINGLESTEP : PTRACE_CONT, task->id, NULL,
               (void *)(intptr_t)signal);
}

static void handle_stop(struct follower *follower, struct task *task, int status)
{
    int event = status >> 16;
    struct stop_point point = machine_stop_point(task->id);
    if (!follower->releasing && event == PTRACE_EVENT_EXEC) {
        escort_exec(&task->escort, !follower->command_started);
        follower->command_started = true;
    }
    if (!follower->releasing && escort_stopped(&task->escort, point.pc))
        visit_tasks(follower, task->process, follow_image);
    if (!follower->releasing && event == PTRACE_EVENT_EXIT && task->process->task_count == 1)
        image_check_copies(task->process->image, follower->rules->landmarks, task->id);
    if (task->is_new_thread)
        task->escort.stack.top = point.sp;
    task->is_new_thread = false;
    if (event == PTRACE_EVENT_CLONE || event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK)
        claim_new_task(follower, task);
    resume(follower, task, status, point.mid_step);
}

bool follower_handle(struct follower *follower, pid_t id, int status)
{
    if (WIFSTOPPED(status) && status >> 16 == PTRACE_EVENT_EXEC)
        rename_after_exec(follower, id);
    struct task *task = *link_to(follower, id);
    if (!WIFSTOPPED(status)) {
        if (task)
            remove_task(follower, task);
        return false;
    }
    if (task && task->process)
        handle_stop(follower, task, status);
    else
        (task ? task : add_task(follower, id))->first_status = status;
    return true;
}

/* A creator that is killed in the midst of a fork never reports it. */
static void give_up_unclaimed(struct follower *follower, struct task *task)
{
    if (task->process || ++task->ticks_unclaimed < MAX_TICKS_UNCLAIMED)
        return;
    struct error error;
    error_set(&error, "a process was not followed, as its parent was killed while forking it");
    ledger_fail(follower->rules->ledger, follower->rules->ledger->total, &error);
    detach(follower, task, 0);
}

void follower_tick(struct follower *follower)
{
    visit_tasks(follower, NULL, give_up_unclaimed);
}

static void interrupt_task(struct follower *follower, struct task *task)
{
    if (task->process)
        escort_end(&task->escort, true);
    if (ptrace(PTRACE_INTERRUPT, task->id, NULL, NULL) != 0)
        remove_task(follower, task);
}

static void abandon_task(struct follower *follower, struct task *task)
{
    detach(follower, task, 0);
}

/* Only a stopped task can be detached. One that cannot stop is let go when pfcount exits. */
void follower_release(struct follower *follower)
{
    follower->releasing = true;
    visit_tasks(follower, NULL, interrupt_task);
    uint64_t deadline = clock_now() + 2 * NS_PER_SECOND;
    while (follower->task_count > 0) {
        int status = 0;
        pid_t id = waitpid(-1, &status, WNOHANG);
        if (id > 0)
            follower_handle(follower, id, status);
        else if (id < 0 || clock_now() > deadline)
            break;
        else
            usleep(RELEASE_POLL_MICROSECONDS);
    }
    visit_tasks(follower, NULL, abandon_task);
}
