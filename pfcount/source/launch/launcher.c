#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_limit.h"
#include "libevents/spelling.h"
#include "pfcount/source/launch/state.h"

/* A command that is not found still gets a child, whose failure gives the outcome its status. */
static const char *program_for(struct launcher *launcher, const char *name)
{
    if (!launcher->found_program || strcmp(name, launcher->found_name) != 0) {
        struct arena scratch = {0};
        const char *program = program_locate(&scratch, name, &launcher->obstacle);
        launcher->found_name = arena_strdup(launcher->arena, name);
        launcher->found_program = program ? arena_strdup(launcher->arena, program) : NULL;
        arena_release(&scratch);
    }
    return launcher->found_program ? launcher->found_program : name;
}

bool job_has_part(const struct job *job, bool (*holds)(const struct job *))
{
    for (size_t i = 0; i < job_part_count(job); i++)
        if (holds(job_part(job, i)))
            return true;
    return false;
}

static bool cannot_start(const char *name, struct error *error)
{
    int cause = errno;
    error_set(error, "cannot start a process for %s: %s", name, strerror(cause));
    if (cause == EAGAIN || cause == EMFILE)
        error_remedy(error, "raise the limit with ulimit %s", cause == EAGAIN ? "-u" : "-n");
    return false;
}

static bool open_gate(int *ends)
{
    while (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        if (errno != EMFILE || !file_limit_raise())
            return false;
    return true;
}

static void become_case(void *context, struct stub_order order, int gate, int input_fd)
{
    struct launcher *launcher = context;
    const char *const *argv = order.command->argv;
    launcher->job = order.job;
    birth_proceed(&(struct birth){launcher, program_for(launcher, argv[0]), argv, environ, gate, -1,
                                  input_fd, false});
}

static bool is_peak_memory(struct arena *arena, const char *name)
{
    return strcmp(spelling_of(arena, name).key, "max-rss") == 0;
}

static bool asks_for_peak_memory(const struct job *job)
{
    const struct selection *selection = &job->selection;
    struct arena scratch = {0};
    bool asks = false;
    for (size_t i = 0; i < selection->events.count; i++)
        asks |= is_peak_memory(&scratch, selection->events.items[i].name);
    for (size_t i = 0; i < selection->metrics.count; i++)
        for (size_t j = 0; j < selection->metrics.items[i].inputs.count; j++)
            asks |= is_peak_memory(&scratch, selection->metrics.items[i].inputs.items[j]);
    arena_release(&scratch);
    return asks;
}

static bool needs_drain(const struct job *job)
{
    return job->schedule.output == OUTPUT_TO_PIPE;
}

static bool open_drain(int *ends)
{
    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

struct launcher *launcher_new(struct arena *arena, const struct job *job, struct error *error)
{
    struct launcher *launcher = ARENA_NEW(arena, struct launcher, 1);
    launcher->arena = arena;
    launcher->job = job;
    launcher->signal_fd = launcher->drain[0] = launcher->drain[1] = -1;
    launcher->input = input_new(job_has_many_runs(job));
    launcher_take_signals(launcher);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (job->cases.count == 0 ||
        ((!job_has_part(job, needs_drain) || open_drain(launcher->drain)) &&
         (!job_has_part(job, asks_for_peak_memory) ||
          stub_start(&launcher->stub, become_case, launcher))))
        return launcher;
    cannot_start(job->cases.items->argv[0], error);
    return NULL;
}

void launcher_turn_to(struct launcher *launcher, const struct job *job, struct notes *notes)
{
    launcher->job = job;
    launcher->notes = launcher->input.notes = notes;
}

void launcher_close(struct launcher *launcher)
{
    stub_stop(&launcher->stub);
    file_close(&launcher->signal_fd);
    file_close(&launcher->drain[0]);
    file_close(&launcher->drain[1]);
    input_close(&launcher->input);
    arena_release(&launcher->family.arena);
}

enum parentage {
    BY_FORK,
    BY_LOAN,
    BY_STUB,
};

static bool start(struct launcher *launcher, const struct command *command,
                  enum parentage parentage, struct child *child, struct error *error)
{
    const char *name = command->argv[0];
    *child = (struct child){launcher, name, program_for(launcher, name), .pid = -1, .gate = -1};
    family_meet_strangers(&launcher->family);
    int input_fd = -1;
    int ends[2] = {-1, -1};
    if (!launcher->in_hook && !input_begin_run(&launcher->input, &input_fd, error))
        return false;
    bool has_gate = open_gate(ends);
    launcher->birth =
        (struct birth){launcher,      child->program,
                       command->argv, environ,
                       ends[1],       ends[0],
                       input_fd,      parentage == BY_LOAN && birth_can_borrow(command->argv)};
    if (has_gate && parentage == BY_STUB)
        child->pid = stub_fork(&launcher->stub, (struct stub_order){launcher->job, command},
                               ends[1], input_fd);
    else if (has_gate)
        child->pid = birth_begin(&launcher->birth);
    bool started = child->pid > 0 || cannot_start(name, error);
    child->gate = ends[0];
    file_close(&ends[1]);
    file_close(&input_fd);
    if (!started)
        child_cancel(child);
    return started;
}

bool child_start(struct launcher *launcher, const char *const *argv, struct child *child,
                 struct error *error)
{
    return start(launcher, &(struct command){.argv = argv}, BY_FORK, child, error);
}

bool child_start_case(struct launcher *launcher, const struct command *command, bool is_followed,
                      struct child *child, struct error *error)
{
    /* A move to other CPUs takes long enough to show in the wall time. */
    bool may_borrow = !is_followed && !launcher->job->scope.pins_command;
    return start(launcher, command,
                 launcher->stub.pid > 0 ? BY_STUB
                 : may_borrow           ? BY_LOAN
                                        : BY_FORK,
                 child, error);
}

void child_cancel(struct child *child)
{
    if (child->pid > 0) {
        kill(child->pid, SIGKILL);
        /* One that is followed stops once more on its way out. */
        for (int status = 0; waitpid(child->pid, &status, 0) > 0 && WIFSTOPPED(status);)
            ptrace(PTRACE_DETACH, child->pid, NULL, NULL);
    }
    file_close(&child->gate);
    input_end_run(&child->launcher->input);
}
