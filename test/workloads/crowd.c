/*
 * crowd THREADS MILLISECONDS
 * Starts the threads, uses that much CPU time, and then lets them all call hit() and end together.
 */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static pthread_barrier_t barrier;

__attribute__((noinline)) void hit(void)
{
    __asm__ volatile("nop");
}

static void *wait_and_hit(void *unused)
{
    pthread_barrier_wait(&barrier);
    hit();
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    unsigned count = (unsigned)strtoul(argv[1], NULL, 10);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    pthread_barrier_init(&barrier, NULL, count + 1);
    pthread_t *threads = calloc(count, sizeof *threads);
    for (unsigned i = 0; i < count; i++)
        if (pthread_create(&threads[i], &small, wait_and_hit, NULL) != 0)
            exit(3);
    clock_t end = strtol(argv[2], NULL, 10) * (CLOCKS_PER_SEC / 1000);
    while (clock() < end)
        for (volatile int i = 0; i < 10000; i++)
            continue;
    pthread_barrier_wait(&barrier);
    for (unsigned i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return 0;
}
