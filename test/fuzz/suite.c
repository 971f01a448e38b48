/* A suite goes all the way to its job. */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pfcount/request/intake.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    int fd = memfd_create("suite", 0);
    char *words[] = {arena_strdup(&arena, "pfcount"),
                     arena_printf(&arena, "--suite=/proc/self/fd/%d", fd), NULL};
    struct job job;
    struct error error;
    /* A metric file would be read, and may be stdin. */
    if (write(fd, data, size) >= 0 &&
        !strcasestr(arena_strndup(&arena, (const char *)data, size), "file"))
        intake_job(&arena, 2, words, &job, &error);
    close(fd);
    arena_release(&arena);
    return 0;
}
