/* spawner ROUNDS STEP...: takes each step in turn. Most call work() once, each in its own way. */
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static long rounds;
static volatile long sink;

__attribute__((noinline)) void work(int depth)
{
    for (long i = 0; i < rounds; i++)
        sink++;
    if (depth > 0)
        work(depth - 1);
    sink++;
}

void also_work(int depth) __attribute__((alias("work")));

__attribute__((noinline)) void idle(void)
{
    sink = 0;
}

static void *work_in_thread(void *unused)
{
    work(0);
    return unused;
}

static void start_process(const char *step, char **again)
{
    pid_t child = -1;
    if (strcmp(step, "fork") == 0 && fork() == 0) {
        work(0);
        _exit(0);
    }
    if (strcmp(step, "raw-fork") == 0 && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
        _exit(0);
    if (strcmp(step, "vfork") == 0 && vfork() == 0) { // NOLINT(*.vfork)
        execv(again[0], again);
        _exit(1);
    }
    if (strcmp(step, "spawn") == 0)
        posix_spawn(&child, again[0], NULL, NULL, again, environ);
    if (strcmp(step, "killed") == 0 && (child = fork()) >= 0) {
        if (child == 0)
            pause();
        usleep(200000);
        kill(child, SIGKILL);
    }
    wait(NULL);
}

int main(int argc, char **argv)
{
    rounds = strtol(argv[1], NULL, 10);
    char *again[] = {argv[0], argv[1], "work", NULL};
    for (int i = 2; i < argc; i++) {
        pthread_t thread;
        if (strcmp(argv[i], "work") == 0 || strcmp(argv[i], "recurse") == 0) {
            work(argv[i][0] == 'r' ? 2 : 0);
        } else if (strcmp(argv[i], "thread") == 0) {
            pthread_create(&thread, NULL, work_in_thread, NULL);
            pthread_join(thread, NULL);
        } else if (strcmp(argv[i], "exec") == 0) {
            argv[i - 1] = argv[0];
            argv[i] = again[1];
            execv(argv[0], argv + i - 1);
        } else if (strcmp(argv[i], "raw-exec") == 0) {
            syscall(SYS_execve, again[0], again, environ);
        } else {
            start_process(argv[i], again);
        }
    }
    return 0;
}
