/* From a run's costs to readings. */
#include "pfcount/source/valgrind/simulation.h"

static void mark_hits(const struct landmarks *landmarks, unsigned costs, struct reading *reading)
{
    for (size_t i = FIRST_EVENT_LANDMARK; i < landmarks->first_function; i++)
        if (costs >> (COST_FIRST_HIT + i - FIRST_EVENT_LANDMARK) & 1 && landmarks->items[i].doubt)
            reading_weaken(reading, QUALITY_APPROXIMATE, landmarks->items[i].doubt);
}

static void add_reading(const struct bill *bill, const struct spending *item, unsigned costs,
                        struct reading *reading)
{
    reading->point = item->point;
    reading->quality = costs ? QUALITY_SIMULATED : QUALITY_UNSUPPORTED;
    reading->reason = costs ? bill->caveat : NULL;
    for (size_t cost = 0; cost < COST_COUNT; cost++)
        if (costs >> cost & 1)
            reading->count.raw += item->costs[cost];
    const char *flaw = bill->flaw ? bill->flaw : item->flaw;
    if (bill->doubt || item->doubt)
        reading_weaken(reading, QUALITY_APPROXIMATE, bill->doubt ? bill->doubt : item->doubt);
    if (flaw || bill->lacks_counts)
        reading_weaken(reading, bill->lacks_counts ? QUALITY_NOT_COUNTED : QUALITY_PARTIAL, flaw);
    if (bill->absence || costs & bill->unknown_costs)
        reading_weaken(reading, QUALITY_NOT_COUNTED,
                       bill->absence ? bill->absence : "symbol not found");
}

void bill_read(const struct bill *bill, const struct simulation *simulation, struct batch *batch)
{
    for (size_t item = 0; item < bill->count; item++) {
        for (size_t i = 0; i < simulation->event_count; i++) {
            /* The phases count their own calls. */
            if (simulation->phases && simulation->costs_of[i] == COST(CALLS))
                continue;
            struct reading *reading = batch_add(batch, i);
            add_reading(bill, &bill->items[item], simulation->costs_of[i], reading);
            mark_hits(&simulation->landmarks, simulation->costs_of[i], reading);
        }
    }
}
