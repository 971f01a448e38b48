/*
 * scenario [wait] NAME [PROGRAM]
 * Each scenario calls hit() 100 times, always from work(), and hit() makes one getppid system call.
 * It first makes the file `started`. With `wait`, it then waits for a byte on stdin.
 *   threads, forks  20 in the first task, and 20 in each of four others
 *   exec            50, and 50 in PROGRAM, which is a copy of this one
 *   mixed           20 in the first task, 20 in each of two threads and a child, 20 after an exec
 *   signals         all in a handler
 *   killed          then dies of SIGABRT
 *   hangs           then makes the file `done`, and never ends
 */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPAQUE __attribute__((noinline, noclone))

OPAQUE void hit(void)
{
    syscall(SYS_getppid);
}

OPAQUE void work(int hits)
{
    while (hits-- > 0)
        hit();
}

/* Never written, for breakpoints that only take up slots. */
volatile long spare[5];

static void *work_20(void *unused)
{
    work(20);
    return unused;
}

static void on_signal(int number)
{
    (void)number;
    work(1);
}

static void run_threads(int count)
{
    pthread_t threads[4];
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work_20, NULL) != 0)
            abort();
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static void run_forks(int count)
{
    for (int i = 0; i < count; i++) {
        if (fork() == 0) {
            work(20);
            _exit(0);
        }
    }
    while (wait(NULL) > 0)
        continue;
}

static void become(const char *program, const char *hits)
{
    execlp(program, program, "only", hits, NULL);
    abort();
}

static void make_file(const char *name)
{
    close(open(name, O_WRONLY | O_CREAT, 0666));
}

static void run(const char *self, const char *name, const char *argument)
{
    if (strcmp(name, "threads") == 0 || strcmp(name, "forks") == 0) {
        work(20);
        (name[0] == 't' ? run_threads : run_forks)(4);
    } else if (strcmp(name, "exec") == 0) {
        work(50);
        become(argument, "50");
    } else if (strcmp(name, "mixed") == 0) {
        work(20);
        run_threads(2);
        run_forks(1);
        become(self, "20");
    } else if (strcmp(name, "signals") == 0) {
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
        for (int i = 0; i < 100; i++)
            raise(SIGUSR1);
    } else {
        work(100);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        if (strcmp(name, "killed") == 0)
            abort();
        make_file("done");
        pause();
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    if (strcmp(argv[1], "only") == 0) {
        work((int)strtol(argv[2], NULL, 10));
        return 0;
    }
    make_file("started");
    int waits = strcmp(argv[1], "wait") == 0;
    if (waits && read(STDIN_FILENO, &(char){0}, 1) != 1)
        return 2;
    run(argv[0], argv[1 + waits], argv[2 + waits]);
    return 0;
}
