/* spin MILLISECONDS: uses that much CPU time. */
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    clock_t end = strtol(argv[1], NULL, 10) * (CLOCKS_PER_SEC / 1000);
    while (clock() < end)
        for (volatile int i = 0; i < 10000; i++)
            continue;
    return 0;
}
