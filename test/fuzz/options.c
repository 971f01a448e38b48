/* The input is a command line, a word to a line. */
#include <stdint.h>
#include <string.h>

#include "pfcount/request/intake.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    char **words = NULL;
    size_t count = 0;
    *ARENA_PUSH(&arena, words, count) = arena_strdup(&arena, "pfcount");
    for (char *rest = arena_strndup(&arena, (const char *)data, size); rest;)
        *ARENA_PUSH(&arena, words, count) = strsep(&rest, "\n");
    *ARENA_PUSH(&arena, words, count) = NULL;
    struct job job;
    struct error error;
    /* A metric file or a suite would be read, and may be stdin. */
    if (!memmem(data, size, "--metric-", strlen("--metric-")) && !memmem(data, size, "--su", 4))
        intake_job(&arena, (int)count - 1, words, &job, &error);
    arena_release(&arena);
    return 0;
}
