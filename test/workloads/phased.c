/*
 * phased CTL ACK STEP...: a step is a command to send, or a number of times to call hit().
 * With an ACK of "-" it does not wait.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((noinline, noclone)) void hit(void)
{
    __asm__ volatile("");
}

int main(int argc, char **argv)
{
    int control = argc > 2 ? open(argv[1], O_WRONLY) : -1;
    int ack = control >= 0 && strcmp(argv[2], "-") != 0 ? open(argv[2], O_RDONLY) : -1;
    for (int i = 3; i < argc; i++) {
        char answer[5];
        long hits = strtol(argv[i], NULL, 10);
        for (long done = 0; done < hits; done++)
            hit();
        if (hits > 0)
            continue;
        if (dprintf(control, "%s\n", argv[i]) < 0)
            return 1;
        if (ack >= 0 && (read(ack, answer, sizeof answer) != sizeof answer ||
                         memcmp(answer, "ack\n", sizeof answer) != 0))
            return 3;
    }
    return 0;
}
