#include "pfcount/source/reading.h"

const char *quality_name(enum quality quality)
{
    static const char *const names[] = {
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
    return names[quality];
}

enum quality quality_weaker(enum quality a, enum quality b)
{
    return a > b ? a : b;
}

bool quality_has_value(enum quality quality)
{
    return quality < QUALITY_NOT_COUNTED;
}

struct reading *batch_add(struct batch *batch, size_t quantity)
{
    struct reading *reading = ARENA_PUSH(batch->arena, batch->readings, batch->reading_count);
    reading->quantity = quantity;
    reading->place = NO_PLACE;
    return reading;
}

size_t batch_add_place(struct batch *batch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *name = arena_vprintf(batch->arena, format, arguments);
    va_end(arguments);
    *ARENA_PUSH(batch->arena, batch->places, batch->place_count) = name;
    return batch->place_count - 1;
}

void reading_weaken(struct reading *reading, enum quality quality, const char *reason)
{
    if (quality > reading->quality) {
        reading->quality = quality;
        reading->reason = reason;
    }
}

bool outcome_ends_runs(const struct outcome *outcome)
{
    return outcome->exit_status != 0 || outcome->interrupted_by;
}
