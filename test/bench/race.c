/*
 * race ROUNDS PAUSE_MS COMMAND... [:: COMMAND...]...
 * Runs each command once a round, in a new order each round, with its output discarded. Prints a
 * line for each: the medians of its wall time and CPU time in ns, and of its peak memory in KiB.
 * A child's peak is never below its parent's, which is why this is a small program of its own.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/clock.h"

enum measure {
    WALL_TIME,
    CPU_TIME,
    PEAK_MEMORY,
    MEASURE_COUNT
};

struct runner {
    char **argv;
    double *samples[MEASURE_COUNT];
};

struct race {
    struct runner *runners;
    size_t count;
    size_t rounds;
    useconds_t pause;
};

static void add_runners(struct arena *arena, struct race *race, char **words)
{
    while (*words) {
        struct runner *runner = ARENA_PUSH(arena, race->runners, race->count);
        runner->argv = words;
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            runner->samples[measure] = ARENA_NEW(arena, double, race->rounds);
        do
            words++;
        while (*words && strcmp(*words, "::") != 0);
        if (*words)
            *words++ = NULL;
    }
}

/* After a second with no event open, the kernel takes 8 to 20 ms over the next. */
static void keep_perf_event_awake(void)
{
    struct perf_event_attr attr = {.type = PERF_TYPE_SOFTWARE,
                                   .size = sizeof attr,
                                   .config = PERF_COUNT_SW_DUMMY,
                                   .disabled = 1,
                                   .exclude_kernel = 1};
    if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC) < 0)
        err(1, "cannot open an event");
}

static double nanoseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

static void run_once(const struct runner *runner, size_t round)
{
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&silence, STDOUT_FILENO, STDERR_FILENO);
    pid_t pid = 0;
    int status = 0;
    struct rusage usage;
    uint64_t start = clock_now();
    if (posix_spawn(&pid, runner->argv[0], &silence, NULL, runner->argv, environ) != 0 ||
        wait4(pid, &status, 0, &usage) < 0)
        errx(1, "cannot run %s", runner->argv[0]);
    if (status != 0)
        errx(1, "%s ended with status %d", runner->argv[0],
             WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    runner->samples[WALL_TIME][round] = (double)(clock_now() - start);
    runner->samples[CPU_TIME][round] = nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime);
    runner->samples[PEAK_MEMORY][round] = (double)usage.ru_maxrss;
    posix_spawn_file_actions_destroy(&silence);
}

static void run_round(const struct race *race, size_t *order, size_t round)
{
    for (size_t i = 0; i < race->count; i++) {
        size_t other = (size_t)random() % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t i = 0; i < race->count; i++) {
        if (race->pause > 0)
            usleep(race->pause);
        run_once(&race->runners[order[i]], round);
    }
}

static int compare_samples(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct race race = {.rounds = argc > 3 ? strtoul(argv[1], NULL, 10) : 0};
    if (race.rounds == 0)
        errx(2, "usage: race ROUNDS PAUSE_MS COMMAND... [:: COMMAND...]...");
    race.pause = (useconds_t)strtoul(argv[2], NULL, 10) * 1000;
    add_runners(&arena, &race, argv + 3);
    if (race.pause == 0)
        keep_perf_event_awake();
    size_t *order = ARENA_NEW(&arena, size_t, race.count);
    for (size_t round = 0; round < race.rounds; round++)
        run_round(&race, order, round);
    for (size_t i = 0; i < race.count; i++)
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            printf("%.0f%c", median(race.runners[i].samples[measure], race.rounds),
                   measure + 1 < MEASURE_COUNT ? ' ' : '\n');
    arena_release(&arena);
    return 0;
}
