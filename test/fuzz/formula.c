/* The argument of -m: names, and formulas that may use each other. */
#include <stdint.h>

#include "pfcount/metric/catalogue.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error error;
    struct metrics metrics;
    const char *list = arena_strndup(&arena, (const char *)data, size);
    if (metrics_requested(&arena, &(struct metric_setting){.notes = &(struct notes){&arena}},
                          (struct strings){&list, 1}, (struct strings){0}, &metrics, &error)) {
        for (size_t i = 0; i < metrics.count; i++) {
            long double *inputs = metric_new_values(&arena, &metrics.items[i]);
            for (size_t input = 0; input < metrics.items[i].inputs.count; input++)
                inputs[input] = (long double)input + 1;
            metric_evaluate(&metrics.items[i], inputs);
        }
    }
    arena_release(&arena);
    return 0;
}
