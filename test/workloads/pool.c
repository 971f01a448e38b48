/*
 * pool THREADS MICROSECONDS
 * Grows a pool, each thread starting the next after a pause, until it has THREADS or a byte comes
 * on stdin. After that byte each thread calls hit() ten times. Prints "ready" first and the number
 * of calls last.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long wanted;
static long pause_length;
static atomic_long calls;
static atomic_bool go;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

__attribute__((noinline)) void hit(void)
{
    calls++;
}

static void *grow(void *unused)
{
    pthread_t next;
    usleep((useconds_t)pause_length);
    int has_next = !go && --wanted > 0 && pthread_create(&next, NULL, grow, NULL) == 0;
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < 10; i++)
        hit();
    if (has_next)
        pthread_join(next, NULL);
    return unused;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    wanted = strtol(argv[1], NULL, 10);
    pause_length = strtol(argv[2], NULL, 10);
    pthread_t first;
    pthread_mutex_lock(&gate);
    pthread_create(&first, NULL, grow, NULL);
    puts("ready");
    fflush(stdout);
    getchar();
    go = 1;
    pthread_mutex_unlock(&gate);
    pthread_join(first, NULL);
    printf("%ld\n", calls);
    return 0;
}
