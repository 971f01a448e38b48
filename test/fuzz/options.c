/* The input is a command line, a word to a line. */
#include <stdint.h>
#include <string.h>

#include "pfcount/request/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    char **words = NULL;
    size_t count = 0;
    *ARENA_PUSH(&arena, words, count) = arena_strdup(&arena, "pfcount");
    for (char *rest = arena_strndup(&arena, (const char *)data, size); rest;)
        *ARENA_PUSH(&arena, words, count) = strsep(&rest, "\n");
    *ARENA_PUSH(&arena, words, count) = NULL;
    struct request request;
    struct error error;
    request_parse(&arena, (int)count - 1, words, &request, &error);
    arena_release(&arena);
    return 0;
}
