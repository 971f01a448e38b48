/*
 * hits forks|threads TASKS CALLS
 * Each task calls each of hit0 to hit5 CALLS times. hit0 also writes `written` once and makes one
 * getppid system call. The first task makes no call unless TASKS is 0.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long written = 1;
static long calls;

__attribute__((noinline)) void hit0(void)
{
    written = 2;
    syscall(SYS_getppid);
}

#define HIT(name)                                                                                  \
    __attribute__((noinline)) void name(void)                                                      \
    {                                                                                              \
        __asm__ volatile("nop");                                                                   \
    }
HIT(hit1)
HIT(hit2)
HIT(hit3)
HIT(hit4)
HIT(hit5)

static void *work(void *unused)
{
    for (long i = 0; i < calls; i++) {
        hit0();
        hit1();
        hit2();
        hit3();
        hit4();
        hit5();
    }
    return unused;
}

enum {
    AT_ONCE = 8
};

static void run_forks(long count)
{
    for (long i = 0; i < count; i++) {
        if (fork() == 0) {
            work(NULL);
            _exit(0);
        }
    }
    while (wait(NULL) > 0)
        continue;
}

static void run_threads(long count)
{
    pthread_t threads[AT_ONCE];
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, NULL) != 0)
            abort();
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    long tasks = strtol(argv[2], NULL, 10);
    calls = strtol(argv[3], NULL, 10);
    if (tasks == 0)
        work(NULL);
    for (; tasks > 0; tasks -= AT_ONCE)
        (strcmp(argv[1], "forks") == 0 ? run_forks : run_threads)(tasks < AT_ONCE ? tasks
                                                                                  : AT_ONCE);
    return 0;
}
