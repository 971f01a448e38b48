/* What cachegrind and callgrind write. */
#include <string.h>

#include "pfcount/source/valgrind/stock/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *functions[] = {"work", "work.part.0"};
    struct arena arena = {0};
    for (int tool = 0; tool < 2; tool++) {
        struct profile profile = {.by_callgrind = tool, .functions = {functions, 2}};
        for (char *rest = arena_strndup(&arena, (const char *)data, size); rest;)
            profile_take_line(&profile, strsep(&rest, "\n"));
    }
    arena_release(&arena);
    return 0;
}
