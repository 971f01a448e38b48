#include <string.h>

#include "pfcount/source/trace/psim.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct psim_counts counts = {0};
    for (size_t start = 0; start < size;) {
        const uint8_t *newline = memchr(data + start, '\n', size - start);
        size_t end = newline ? (size_t)(newline - data) : size;
        psim_count_line(&counts, (const char *)data + start, end - start);
        start = end + 1;
    }
    return 0;
}
