#include <stdint.h>
#include <string.h>

#include "pfcount/metric/link.h"
#include "pfcount/metric/metric_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error error;
    struct metrics metrics = {0};
    char *text = memcpy(arena_alloc(&arena, size + 1, 1), data, size);
    if (metric_file_parse(&arena, "file", text, size, &metrics, &error))
        metrics_link(&arena, &metrics, &error);
    arena_release(&arena);
    return 0;
}
