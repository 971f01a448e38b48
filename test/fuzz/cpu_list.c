#include <stdint.h>
#include <stdlib.h>

#include "base/cpu_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct cpu_list list;
    struct error error;
    if (cpu_list_parse(&arena, arena_strndup(&arena, (const char *)data, size), &list, &error))
        for (size_t i = 0; i < list.count; i++)
            if (!cpu_list_has(&list, list.cpus[i]))
                abort();
    arena_release(&arena);
    return 0;
}
