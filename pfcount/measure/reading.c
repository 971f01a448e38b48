#include "pfcount/measure/reading.h"

#include "pfcount/measure/step.h"

const char *const quality_names[] = {
    [QUALITY_EXACT] = "exact",
    [QUALITY_SCALED] = "scaled",
    [QUALITY_EXTRAPOLATED] = "extrapolated",
    [QUALITY_SIMULATED] = "simulated",
    [QUALITY_APPROXIMATE] = "approximate",
    [QUALITY_PARTIAL] = "partial",
    [QUALITY_NOT_COUNTED] = "not-counted",
    [QUALITY_UNSUPPORTED] = "unsupported",
    [QUALITY_DENIED] = "denied",
};

enum quality quality_weaker(enum quality a, enum quality b)
{
    return a > b ? a : b;
}

bool quality_has_value(enum quality quality)
{
    return quality < QUALITY_NOT_COUNTED;
}

static uint64_t growth(uint64_t earlier, uint64_t later)
{
    struct step step = counter_step(earlier, later, 64, 0);
    return step.kind == STEP_AMBIGUOUS ? 0 : step.events;
}

struct count count_since(struct count earlier, struct count later)
{
    return (struct count){growth(earlier.raw, later.raw), growth(earlier.enabled, later.enabled),
                          growth(earlier.running, later.running)};
}

void count_add(struct count *sum, struct count more)
{
    sum->raw += more.raw;
    sum->enabled += more.enabled;
    sum->running += more.running;
}

struct reading *batch_add(struct batch *batch, size_t measure)
{
    struct reading *reading = ARENA_PUSH(batch->arena, batch->readings, batch->count);
    reading->measure = measure;
    return reading;
}

void reading_weaken(struct reading *reading, enum quality quality, const char *reason)
{
    if (quality > reading->quality) {
        reading->quality = quality;
        reading->reason = reason;
    }
}
