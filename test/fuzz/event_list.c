/* Parses an event list and resolves it, for the CPU that the first byte picks. */
#include <stdlib.h>

#include "libevents/event.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void resolve(struct arena *arena, const struct event_spec *spec, const char *pmu)
{
    struct error error = {0};
    const struct cpu_model *model = pmu ? model_named(arena, pmu, &error) : NULL;
    struct events events = {0};
    bool resolved = event_resolve(arena, spec, model, &events, &error) == RESOLVED;
    if (resolved != (events.count > 0) || (!resolved && !error.cause[0]))
        abort();
    for (const struct event *event = events.items; resolved && event < events.items + events.count;
         event++)
        if (!event->canonical || event->encoding_count == 0 || event->levels == 0)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const pmus[] = {NULL,     "itanium2", "netburst_p", "power7",
                                       "ppc750", "snbep",    "skl",        "skx"};
    if (size == 0)
        return 0;
    struct arena arena = {0};
    struct event_specs specs = {0};
    struct error error;
    if (event_list_parse(&arena, arena_strndup(&arena, (const char *)data + 1, size - 1), &specs,
                         &error))
        for (size_t i = 0; i < specs.count && i < 4; i++)
            resolve(&arena, &specs.items[i], pmus[data[0] % COUNT_OF(pmus)]);
    arena_release(&arena);
    return 0;
}
