/*
 * chain [leave]
 * Each thread starts the next and ends. Once the file `go` exists, the chain calls hit() 100 times,
 * and the process ends. With `leave`, the first thread ends at once, by pthread_exit.
 */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((noinline)) void hit(void)
{
    __asm__ volatile("nop");
}

static void *pass_on(void *unused)
{
    pthread_t next;
    pthread_detach(pthread_self());
    if (access("go", F_OK) == 0) {
        for (int i = 0; i < 100; i++)
            hit();
        exit(0);
    }
    while (pthread_create(&next, NULL, pass_on, NULL) != 0)
        continue;
    return unused;
}

int main(int argc, char **argv)
{
    (void)argv;
    pthread_t first;
    pthread_create(&first, NULL, pass_on, NULL);
    if (argc > 1)
        pthread_exit(NULL);
    pause();
}
