#include "pfcount/source/launch/birth.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file_limit.h"
#include "pfcount/source/launch/state.h"

/* Neither Valgrind nor a sanitizer can follow two processes in one memory. */
#ifdef WITH_SANITIZERS
#define IS_INSTRUMENTED true
#elif __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#define IS_INSTRUMENTED (RUNNING_ON_VALGRIND > 0)
#else
#define IS_INSTRUMENTED false
#endif

enum {
    BORROWED_STACK_BYTES = 1 << 15,
    MOST_WORDS_ON_STACK = 1024, /* For a script without #!, exec copies the words there. */
};

static bool redirect_to_null(int fd)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    return null >= 0 && dup2(null, fd) >= 0;
}

static bool set_streams(const struct launcher *launcher, int input_fd)
{
    const struct job *job = launcher->job;
    if (launcher->in_hook ? !redirect_to_null(STDIN_FILENO)
                          : input_fd >= 0 && dup2(input_fd, STDIN_FILENO) < 0)
        return false;
    if (job->schedule.output == OUTPUT_TO_PIPE)
        return dup2(launcher->drain[1], STDOUT_FILENO) >= 0 &&
               dup2(launcher->drain[1], STDERR_FILENO) >= 0;
    if (job->schedule.output == OUTPUT_TO_NULL)
        return redirect_to_null(STDOUT_FILENO) && redirect_to_null(STDERR_FILENO);
    bool results_own_stdout = !job->output.file && !format_is_for_people(job->output.format);
    return !results_own_stdout || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

static bool restore_state(const struct launcher *launcher)
{
    const struct scope *scope = &launcher->job->scope;
    if (launcher->given_child_action.sa_handler == SIG_IGN)
        sigaction(SIGCHLD, &launcher->given_child_action, NULL);
    return file_limit_restore() &&
           (!scope->pins_command || scope->cpus.count == 0 || cpu_list_pin(&scope->cpus));
}

static int set_up(const struct birth *birth)
{
    return set_streams(birth->launcher, birth->input_fd) && restore_state(birth->launcher) ? 0
                                                                                           : -errno;
}

void birth_proceed(const struct birth *birth)
{
    const struct launcher *launcher = birth->launcher;
    if (birth->far_end >= 0)
        close(birth->far_end);
    int failure = birth->borrows_memory ? 0 : set_up(birth);
    char released = 0;
    ssize_t got = recv(birth->gate, &released, 1, 0);
    if (got < 0)
        failure = -errno;
    if (got == 1 && birth->borrows_memory)
        failure = set_up(birth);
    if (!launcher->found_program)
        failure = launcher->obstacle;
    if (got == 1 && failure == 0) {
        sigprocmask(SIG_SETMASK, &launcher->given_mask, NULL);
        stub_note_peak(&launcher->stub);
        /* execvpe, unlike execve, runs a script without #! as a shell does. */
        execvpe(birth->program, (char *const *)birth->argv, birth->environment);
        failure = errno;
    }
    send(birth->gate, &failure, sizeof failure, MSG_NOSIGNAL);
    _exit(1);
}

bool birth_can_borrow(const char *const *argv)
{
    size_t words = 0;
    while (words < MOST_WORDS_ON_STACK && argv[words])
        words++;
    return words < MOST_WORDS_ON_STACK && !IS_INSTRUMENTED;
}

static int proceed(void *birth)
{
    birth_proceed(birth);
}

pid_t birth_begin(struct birth *birth)
{
    static _Alignas(max_align_t) char stack[BORROWED_STACK_BYTES];
    if (birth->borrows_memory) {
        pid_t pid = clone(proceed, stack + sizeof stack, CLONE_VM | SIGCHLD, birth);
        /* QEMU's emulation of a process has no such clone. */
        if (pid > 0 || errno != EINVAL)
            return pid;
        birth->borrows_memory = false;
    }
    pid_t pid = fork();
    if (pid == 0)
        birth_proceed(birth);
    return pid;
}
