#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "pfcount/source/launch/state.h"

static bool has_many_runs(const struct request *request)
{
    return request->command_count > 0 &&
           (request->repeat > 1 || request->warmup > 0 || request->command_count > 1 ||
            request->split == SPLIT_RUNS || request->reconcile);
}

static void take_over_signals(struct launcher *launcher)
{
    static const int awaited[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGCHLD};
    /* While a file is being counted, nothing waits for signals, so they must take their course. */
    bool reads_file = launcher->request->input != NULL;
    sigemptyset(&launcher->awaited);
    for (size_t i = 0; !reads_file && i < COUNT_OF(awaited); i++)
        sigaddset(&launcher->awaited, awaited[i]);
    /* These two would kill pfcount with the results unprinted; blocked, they become errors. */
    sigset_t blocked = launcher->awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &launcher->given_mask);
    /* With SIGCHLD ignored, the kernel would throw the command's status away. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &launcher->given_child_action);
}

struct launcher *launcher_new(struct arena *arena, const struct request *request,
                              struct notes *notes)
{
    struct launcher *launcher = ARENA_NEW(arena, struct launcher, 1);
    launcher->arena = arena;
    launcher->request = request;
    launcher->notes = notes;
    launcher->signal_fd = -1;
    launcher->input = input_new(has_many_runs(request));
    take_over_signals(launcher);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    return launcher;
}

void launcher_close(struct launcher *launcher)
{
    file_close(&launcher->signal_fd);
    input_close(&launcher->input);
    arena_release(&launcher->family.arena);
}

bool launcher_raise_file_limit(struct launcher *launcher)
{
    struct rlimit *given = &launcher->given_file_limit;
    if (launcher->file_limit_raised || getrlimit(RLIMIT_NOFILE, given) != 0 ||
        given->rlim_cur == given->rlim_max)
        return false;
    launcher->file_limit_raised = true;
    return setrlimit(RLIMIT_NOFILE, &(struct rlimit){given->rlim_max, given->rlim_max}) == 0;
}

static bool redirect_to_null(int fd)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    return null >= 0 && dup2(null, fd) >= 0;
}

static bool set_streams(const struct launcher *launcher, int input_fd)
{
    const struct request *request = launcher->request;
    if (launcher->preparing ? !redirect_to_null(STDIN_FILENO)
                            : input_fd >= 0 && dup2(input_fd, STDIN_FILENO) < 0)
        return false;
    if (request->no_command_output)
        return redirect_to_null(STDOUT_FILENO) && redirect_to_null(STDERR_FILENO);
    bool results_own_stdout = !request->output.file && request->output.format != FORMAT_TEXT;
    return !results_own_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

static bool restore_state(const struct launcher *launcher)
{
    const struct request *request = launcher->request;
    if (launcher->given_child_action.sa_handler == SIG_IGN)
        sigaction(SIGCHLD, &launcher->given_child_action, NULL);
    if (launcher->file_limit_raised && setrlimit(RLIMIT_NOFILE, &launcher->given_file_limit) != 0)
        return false;
    return !request->pin_command || request->cpus.count == 0 || cpu_list_pin(&request->cpus);
}

/* Tells the parent, through the gate, the errno of a failed exec, or minus that of a set-up. */
static _Noreturn void become_command(const struct child *child, const char *const *argv,
                                     int input_fd)
{
    const struct launcher *launcher = child->launcher;
    int failure = set_streams(launcher, input_fd) && restore_state(launcher) ? 0 : -errno;
    char released = 0;
    ssize_t got = read(child->gate, &released, 1);
    if (got < 0)
        failure = -errno;
    if (!launcher->found_program)
        failure = launcher->obstacle;
    if (got == 1 && failure == 0) {
        sigprocmask(SIG_SETMASK, &launcher->given_mask, NULL);
        /* execvp, unlike execv, runs a script without #! as a shell does. */
        execvp(child->program, (char *const *)argv);
        failure = errno;
    }
    send(child->gate, &failure, sizeof failure, MSG_NOSIGNAL);
    _exit(1);
}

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

static bool cannot_start(const char *name, struct error *error)
{
    int cause = errno;
    error_set(error, "cannot start a process for %s: %s", name, strerror(cause));
    if (cause == EAGAIN || cause == EMFILE)
        error_remedy(error, "raise the limit with ulimit %s", cause == EAGAIN ? "-u" : "-n");
    return false;
}

static bool open_gate(struct launcher *launcher, int *ends)
{
    while (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        if (errno != EMFILE || !launcher_raise_file_limit(launcher))
            return false;
    return true;
}

bool child_start(struct launcher *launcher, const char *const *argv, struct child *child,
                 struct error *error)
{
    *child = (struct child){.launcher = launcher, .name = argv[0], .gate = -1};
    child->program = program_for(launcher, argv[0]);
    family_meet_strangers(&launcher->family);
    int input_fd = -1;
    int ends[2] = {-1, -1};
    if (!launcher->preparing && !input_begin_run(&launcher->input, &input_fd, error))
        return false;
    child->pid = open_gate(launcher, ends) ? fork() : -1;
    if (child->pid == 0) {
        close(ends[0]);
        child->gate = ends[1];
        become_command(child, argv, input_fd);
    }
    bool started = child->pid > 0 || cannot_start(argv[0], error);
    child->gate = ends[0];
    file_close(&ends[1]);
    file_close(&input_fd);
    if (!started)
        child_cancel(child);
    return started;
}

void child_cancel(struct child *child)
{
    if (child->pid > 0) {
        kill(child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    file_close(&child->gate);
    input_end_run(&child->launcher->input);
}

bool launcher_prepare(struct launcher *launcher, struct outcome *outcome, struct error *error)
{
    if (!launcher->request->prepare) {
        *outcome = (struct outcome){0};
        return true;
    }
    struct arena scratch = {0};
    struct command command = shell_command(&scratch, launcher->request->prepare);
    launcher->preparing = true;
    struct child child;
    bool ran = child_start(launcher, command.argv, &child, error) &&
               child_wait(&child, NULL, outcome, error);
    launcher->preparing = false;
    arena_release(&scratch);
    if (!ran || outcome->exit_status == 0 || outcome->interrupted_by)
        return ran;
    return error_set(error, "--prepare failed with status %d: %s", outcome->exit_status,
                     launcher->request->prepare);
}
