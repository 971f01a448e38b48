/*
 * marked SCENARIO [COUNT]: regions with known counts.
 * touch(N) makes N page faults. SPIN(N) runs 2N + 1 instructions, of which N are branches.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "markers/pfcount.h"

#ifdef __x86_64__
#define SPIN(n) __asm__ volatile("mov $" #n ", %%ecx; 1: dec %%ecx; jnz 1b" ::: "rcx", "cc")
#elif defined(__aarch64__)
#define SPIN(n) __asm__ volatile("mov x0, " #n "; 1: subs x0, x0, 1; b.ne 1b" ::: "x0", "cc")
#else
#define SPIN(n) ((void)0)
#endif

static long count;

__attribute__((noinline)) static void touch(size_t pages)
{
    size_t page = (size_t)getpagesize();
    volatile char *memory =
        mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++)
        memory[i * page] = 1;
    munmap((void *)memory, pages * page);
}

/* Its own code and stack are then in memory, as they are not in a new thread or child. */
static void warm_up(void)
{
    volatile char stack[65536];
    for (size_t i = 0; i < sizeof stack; i += 256)
        stack[i] = 0;
    touch(1);
}

static void touch_in(const char *region, size_t pages)
{
    PFCOUNT_BEGIN(region);
    touch(pages);
    PFCOUNT_END(region);
}

static void nested(void)
{
    PFCOUNT_BEGIN("outer");
    touch(100);
    for (int i = 0; i < 3; i++)
        touch_in("inner", 10 + (size_t)count);
    PFCOUNT_END("outer");
    touch(1000);
}

static void descend(int depth)
{
    PFCOUNT_BEGIN("deep");
    touch(10);
    if (depth > 1)
        descend(depth - 1);
    PFCOUNT_END("deep");
}

static void recursion(void)
{
    descend(200);
}

static void *work_in_thread(void *unused)
{
    warm_up();
    touch_in("work", 500);
    return unused;
}

/* Four at a time, so that later ones get the stacks of earlier ones. */
static void threads(void)
{
    for (long round = 0; round < (count ? count : 1); round++) {
        pthread_t four[4];
        for (int i = 0; i < 4; i++)
            pthread_create(&four[i], NULL, work_in_thread, NULL);
        for (int i = 0; i < 4; i++)
            pthread_join(four[i], NULL);
    }
}

static void killed_child(void)
{
    touch_in("parent", 7);
    if (fork() == 0) {
        warm_up();
        touch_in("child", 500);
        if (count)
            PFCOUNT_BEGIN("child");
        raise(SIGKILL);
    }
    wait(NULL);
}

/* The first child ends the region too, and the second does not. */
static void fork_inside(void)
{
    PFCOUNT_BEGIN("both");
    pid_t first = fork();
    if (first != 0 && fork() == 0)
        _exit(0);
    touch(first == 0 ? 1000 : 300);
    PFCOUNT_END("both");
    while (wait(NULL) > 0)
        continue;
}

static void unbalanced(void)
{
    touch_in("twice", 5);
    PFCOUNT_END("twice");
    touch_in("fine", 6);
    PFCOUNT_BEGIN("open");
}

static void overlapping(void)
{
    PFCOUNT_BEGIN("a");
    touch(1);
    PFCOUNT_BEGIN("b");
    touch(20);
    PFCOUNT_END("a");
    touch(300);
    PFCOUNT_END("b");
}

static void loops(void)
{
    PFCOUNT_BEGIN("empty");
    PFCOUNT_END("empty");
    for (int i = 0; i < 5; i++) {
        PFCOUNT_BEGIN("outer");
        SPIN(100);
        PFCOUNT_BEGIN("inner");
        SPIN(1000);
        PFCOUNT_BEGIN("inner");
        SPIN(10);
        PFCOUNT_END("inner");
        PFCOUNT_END("inner");
        PFCOUNT_END("outer");
    }
}

static void *loops_in_thread(void *unused)
{
    loops();
    return unused;
}

static void loops_everywhere(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, loops_in_thread, NULL);
    pthread_join(thread, NULL);
    pid_t child = fork();
    loops();
    if (child == 0)
        raise(SIGKILL);
    wait(NULL);
}

static void long_loop(void)
{
    PFCOUNT_BEGIN("long");
    for (int i = 0; i < 4000; i++)
        SPIN(25000);
    PFCOUNT_END("long");
}

static void closes_all(void)
{
    PFCOUNT_BEGIN("blind");
    closefrom(3);
    touch(50);
    PFCOUNT_END("blind");
}

static void on_alarm(int number)
{
    (void)number;
    PFCOUNT_BEGIN("handler");
    PFCOUNT_END("handler");
}

static void pairs(void)
{
    for (long i = 0; i < count; i++) {
        PFCOUNT_BEGIN("pair");
        PFCOUNT_END("pair");
    }
}

static void alarms(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    pairs();
}

static void names(void)
{
    char name[400];
    for (long i = 0; i < count; i++) {
        snprintf(name, sizeof name, "region %ld", i);
        touch_in(name, 2);
    }
    touch_in("=1+\"2\",\n\xff", 3);
    memset(name, 'x', sizeof name - 1);
    name[sizeof name - 1] = '\0';
    touch_in(name, 4);
}

/* Only the even ranks have the second region. */
static void ranks(void)
{
    const char *text = getenv("OMPI_COMM_WORLD_RANK");
    size_t rank = text ? strtoul(text, NULL, 10) : 0;
    touch_in("solve", 100 * (rank + 1));
    if (rank % 2 == 0)
        touch_in("write", 40);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"nested", nested},
        {"recursion", recursion},
        {"threads", threads},
        {"killed-child", killed_child},
        {"fork-inside", fork_inside},
        {"unbalanced", unbalanced},
        {"overlapping", overlapping},
        {"loops", loops},
        {"loops-everywhere", loops_everywhere},
        {"long-loop", long_loop},
        {"closes-all", closes_all},
        {"pairs", pairs},
        {"alarms", alarms},
        {"names", names},
        {"ranks", ranks},
    };
    count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    warm_up();
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}
