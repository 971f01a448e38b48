/*
 * calls SCENARIO [N]
 * Calls functions in known ways. Work is a touch of fresh pages, or a call of step(); each scenario
 * also does some outside the function that it is meant for. A failed check aborts.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "calls.h"

static long n;
volatile long tally = 1;
volatile char flags[2] = {1, 1};
__thread int per_thread;

static void check(int holds)
{
    if (!holds)
        abort();
}

KEEP void step(void)
{
    __asm__ volatile("nop");
}

static void steps(long count)
{
    for (long i = 0; i < count; i++)
        step();
}

static void touch(long pages)
{
    size_t size = pages * getpagesize();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    for (size_t at = 0; at < size; at += getpagesize())
        ((volatile char *)memory)[at] = 1;
}

KEEP void work(void)
{
    touch(1000);
}

KEEP static void three(void)
{
    steps(3);
    tally = 2;
    flags[1] = 2;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

KEEP void unused(void)
{
    step();
}

static void *threes(void *result)
{
    for (long i = 0; i < n; i++) {
        steps(10);
        three();
    }
    return result;
}

static void *works(void *result)
{
    work();
    return result;
}

static void in_threads(long count, void *(*body)(void *))
{
    pthread_t *threads = calloc(count, sizeof *threads);
    for (long i = 0; i < count; i++)
        check(pthread_create(&threads[i], NULL, body, NULL) == 0);
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static void reap(void)
{
    for (int status = 0; wait(&status) > 0;)
        check(status == 0);
}

static void run_pages(void)
{
    touch(10000);
    if (n > 0)
        in_threads(n, works);
    else
        work();
}

static void run_plain(void)
{
    threes(NULL);
}

static void run_threads(void)
{
    in_threads(4, threes);
}

static void run_forks(void)
{
    for (int i = 0; i < 4; i++)
        if (fork() == 0)
            _exit(threes(NULL) != NULL);
    reap();
}

/* 2^(depth+1) - 1 calls, of one step each. */
KEEP void tree(long depth)
{
    if (depth > 0) {
        tree(depth - 1);
        tree(depth - 1);
    }
    step();
    __asm__ volatile("");
}

KEEP void pong(long depth);

KEEP void ping(long depth)
{
    if (depth > 0)
        pong(depth - 1);
    step();
    __asm__ volatile("");
}

KEEP void pong(long depth)
{
    ping(depth);
    step();
    __asm__ volatile("");
}

static void run_recursion(void)
{
    tree(n);
    steps(10);
    tree(n);
    pong(n);
}

/* Built with -O2, this is a jump. */
KEEP void tail(void)
{
    three();
}

static void run_tail(void)
{
    for (long i = 0; i < n; i++) {
        tail();
        steps(10);
    }
}

static jmp_buf escape;

KEEP void leap(int far)
{
    step();
    if (far)
        longjmp(escape, 1);
}

/* The second call comes from the same place as the first, and returns. */
static void run_longjmp(void)
{
    for (volatile int i = 0; i < 2; i++) {
        if (setjmp(escape) == 0)
            leap(i == 0);
        steps(10);
    }
}

KEEP void quit(void)
{
    steps(3);
    exit((int)n);
}

KEEP pid_t split(void)
{
    step();
    pid_t child = fork();
    steps(3);
    return child;
}

static void run_split(void)
{
    pid_t child = split();
    steps(10);
    if (child == 0)
        _exit(0);
    reap();
}

KEEP void spawn(void)
{
    step();
    if (fork() == 0)
        _exit(execl("/proc/self/exe", "calls", "plain", "1", NULL));
    reap();
    in_threads(1, threes);
}

static void *exec_again(void *result)
{
    execl("/proc/self/exe", "calls", "plain", "2", NULL);
    return result;
}

static void run_exec(void)
{
    three();
    in_threads(1, exec_again);
}

static volatile sig_atomic_t caught[NSIG];

static void catch_signal(int signal)
{
    caught[signal]++;
}

KEEP void noisy(void)
{
    step();
    raise(SIGTRAP);
}

static void check_blocked_trap(void)
{
    sigset_t all;
    sigset_t before;
    sigset_t after;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    noisy();
    check(caught[SIGTRAP] == 1);
    sigprocmask(SIG_SETMASK, &before, &after);
    check(sigismember(&after, SIGTRAP) && caught[SIGTRAP] == 2);
}

static void check_blocked_continue(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCONT);
    sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGCONT);
    noisy();
    check(caught[SIGCONT] == 0);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    noisy();
    check(caught[SIGCONT] == 1);
}

static void run_signals(void)
{
    signal(SIGTRAP, catch_signal);
    signal(SIGCONT, catch_signal);
    noisy();
    check_blocked_trap();
    signal(SIGTRAP, SIG_IGN);
    noisy();
    check_blocked_continue();
    signal(SIGTRAP, SIG_DFL);
    if (n > 0)
        noisy();
}

KEEP void doze(void)
{
    step();
    raise(SIGSTOP);
    step();
}

static void run_stop(void)
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGCONT, catch_signal);
        doze();
        _exit(caught[SIGCONT] != 1);
    }
    int status = 0;
    check(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
    usleep(20000);
    check(waitpid(child, &status, WNOHANG) == 0);
    kill(child, SIGCONT);
    reap();
}

/* Signals arrive at every stage of a trap. */
static void run_storm(void)
{
    pid_t child = fork();
    if (child == 0) {
        _exit(threes(NULL) != NULL);
    }
    static const int signals[] = {SIGURG, SIGSTOP, SIGCONT, SIGCONT};
    int status = 0;
    for (unsigned i = 0; waitpid(child, &status, WNOHANG) == 0; i++) {
        kill(child, signals[i % 4]);
        usleep(50);
    }
    check(status == 0);
}

static void answer(int signal)
{
    (void)signal;
    kill(getppid(), SIGUSR1);
}

/* A busy child must answer each SIGCONT. */
static void run_continues(void)
{
    sigset_t answers;
    sigemptyset(&answers);
    sigaddset(&answers, SIGUSR1);
    sigprocmask(SIG_BLOCK, &answers, NULL);
    signal(SIGCONT, answer);
    pid_t child = fork();
    if (child == 0)
        for (alarm(60);;)
            three();
    for (long i = 0; i < n; i++) {
        usleep(i % 100);
        kill(child, SIGCONT);
        check(sigtimedwait(&answers, NULL, &(struct timespec){.tv_sec = 20}) == SIGUSR1);
    }
    kill(child, SIGKILL);
    wait(NULL);
}

static void run_alarms(void)
{
    signal(SIGALRM, catch_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
    threes(NULL);
}

/* Makes the file `started`, and calls until there is a file `stop`; then makes `finished`. */
static void run_until_told(void)
{
    three();
    close(creat("started", 0666));
    for (alarm(120); access("stop", F_OK) != 0;)
        three();
    close(creat("finished", 0666));
}

KEEP void begin(void)
{
    __asm__ volatile("nop");
}

KEEP void finish(void)
{
    __asm__ volatile("nop; nop");
}

static void run_phases(void)
{
    steps(1000);
    for (long i = 0; i < n; i++) {
        begin();
        steps(3);
        finish();
        steps(10);
    }
}

/* As a compiler names a specialised copy, and as a C++ compiler names two overloads. */
KEEP void cloned(void)
{
    steps(1);
}

#define NAMED(function, name, count)                                                               \
    KEEP void function(void) __asm__(name);                                                        \
    void function(void)                                                                            \
    {                                                                                              \
        steps(count);                                                                              \
    }
NAMED(copy, "cloned.constprop.0", 2)
NAMED(cold_part, "cloned.cold", 4)
NAMED(method, "_ZN5space6methodEv", 5)
NAMED(overload, "_Z8overloadv", 6)
NAMED(other_overload, "_Z8overloadi", 7)

KEEP static void twin(void)
{
    steps(8);
}

static void run_names(void)
{
    cloned();
    copy();
    cold_part();
    method();
    overload();
    other_overload();
    twin();
    call_twin(step);
}

static void run_library(void)
{
    for (long i = 0; i < n; i++) {
        steps(10);
        library_work(step);
        library_indirect(step);
    }
}

#ifdef PLUGIN
static void run_plugin(void)
{
    for (long i = 0; i < n; i++) {
        void *plugin = dlopen(PLUGIN, RTLD_NOW);
        check(plugin != NULL);
        ((void (*)(void (*)(void)))dlsym(plugin, "plugin_work"))(step);
        dlclose(plugin);
        /* Takes the plugin's place, so that it moves. */
        touch(8);
        steps(10);
    }
}
#endif

/* Runs 3 * count + 1 instructions. */
void countdown(long count);
#if defined(__aarch64__)
__asm__(".text\n.globl countdown\ncountdown: nop\n subs x0, x0, 1\n b.ne countdown\n ret");
#elif defined(__x86_64__)
__asm__(".text\n.globl countdown\ncountdown: nop\n dec %rdi\n jnz countdown\n ret");
#else
void countdown(long count)
{
    steps(count);
}
#endif

static void run_countdown(void)
{
    for (long i = 0; i < n; i++)
        countdown(1000);
}

static void run_long_countdown(void)
{
    countdown(100000000);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"pages", run_pages},
        {"plain", run_plain},
        {"threads", run_threads},
        {"forks", run_forks},
        {"recursion", run_recursion},
        {"tail", run_tail},
        {"longjmp", run_longjmp},
        {"quit", quit},
        {"split", run_split},
        {"spawn", spawn},
        {"exec", run_exec},
        {"signals", run_signals},
        {"stop", run_stop},
        {"storm", run_storm},
        {"alarms", run_alarms},
        {"continues", run_continues},
        {"until-told", run_until_told},
        {"phases", run_phases},
        {"names", run_names},
        {"library", run_library},
        {"countdown", run_countdown},
        {"long-countdown", run_long_countdown},
#ifdef PLUGIN
        {"plugin", run_plugin},
#endif
    };
    n = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}
