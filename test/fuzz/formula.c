/* The argument of -m: names, and formulas that may use each other. */
#include "pfcount/metric/metric.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error error;
    struct metrics metrics;
    const char *list = arena_strndup(&arena, (const char *)data, size);
    if (metrics_requested(&arena, &(struct request){.metrics = {&list, 1}}, &metrics, &error)) {
        for (size_t i = 0; i < metrics.count; i++) {
            long double *inputs = ARENA_NEW(&arena, long double, metrics.items[i].input_count);
            for (size_t input = 0; input < metrics.items[i].input_count; input++)
                inputs[input] = (long double)input + 1;
            metric_evaluate(&metrics.items[i], inputs);
        }
    }
    arena_release(&arena);
    return 0;
}
