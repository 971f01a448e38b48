#include "pfcount/result/scale.h"

#include <math.h>
#include <sys/param.h>

#include "pfcount/result/blend.h"

/* The boxes of one socket, whose readings are adjacent. */
struct socket_boxes {
    long double min, max, total;
    unsigned count;
};

struct sum {
    long double value, raw;
    long double enabled, running;
    long double boxes_present, box_readings; /* Of all sockets together. */
    long double spread;
    struct socket_boxes socket;
    struct blend blend;
    bool starved;
};

static bool is_starved(const struct reading *reading)
{
    return quality_has_value(reading->quality) && reading->count.enabled > 0 &&
           reading->count.running == 0;
}

static bool is_extrapolated(const struct reading *reading)
{
    return reading->boxes_used > 0 && reading->boxes_used < reading->boxes_present;
}

static enum quality quality_of(const struct reading *reading)
{
    enum quality quality = QUALITY_EXACT;
    if (is_starved(reading))
        quality = QUALITY_NOT_COUNTED;
    else if (is_extrapolated(reading))
        quality = QUALITY_EXTRAPOLATED;
    else if (reading->count.running < reading->count.enabled)
        quality = QUALITY_SCALED;
    return quality_weaker(quality, reading->quality);
}

static long double scaled_in_time(const struct count *count)
{
    long double raw = (long double)count->raw;
    if (count->running >= count->enabled)
        return raw;
    return raw * (long double)count->enabled / (long double)count->running;
}

/* Sockets are extrapolated one by one, so only the spread within each one matters. */
static void add_box(struct sum *sum, const struct reading *reading, long double value)
{
    struct socket_boxes *socket = &sum->socket;
    socket->min = socket->count > 0 ? fminl(socket->min, value) : value;
    socket->max = fmaxl(socket->max, value);
    socket->total += value;
    sum->box_readings++;
    sum->boxes_present += (long double)reading->boxes_present / reading->boxes_used;
    if (++socket->count < reading->boxes_used)
        return;
    long double mean = socket->total / socket->count;
    if (socket->count > 1 && !isnan(mean))
        sum->spread = fmaxl(sum->spread, mean > 0 ? (socket->max - socket->min) / mean : 0);
    *socket = (struct socket_boxes){0};
}

static void add_reading(struct sum *sum, struct arena *arena, const struct reading *reading)
{
    enum quality quality = quality_of(reading);
    bool counted = quality_has_value(quality);
    long double value = counted ? scaled_in_time(&reading->count) : NAN;
    blend_add(&sum->blend, arena, quality, reading->reason);
    sum->starved |= is_starved(reading);
    sum->enabled += (long double)reading->count.enabled;
    sum->running += (long double)MIN(reading->count.running, reading->count.enabled);
    if (reading->boxes_used > 0)
        add_box(sum, reading, value);
    if (!counted)
        return;
    if (is_extrapolated(reading))
        value = value * reading->boxes_present / reading->boxes_used;
    sum->value += value;
    sum->raw += (long double)reading->count.raw;
}

static long double coverage_of(const struct sum *sum)
{
    long double of_time = sum->enabled > 0 ? sum->running / sum->enabled : 1;
    bool all_boxes = sum->boxes_present <= sum->box_readings;
    return all_boxes ? of_time : of_time * sum->box_readings / sum->boxes_present;
}

static void fill_cell(struct cell *cell, const struct sum *sum, const struct measure *measure)
{
    struct row marks = {0};
    blend_apply(&sum->blend, &marks, "not counted everywhere");
    bool counted = quality_has_value(marks.quality);
    cell->quality = marks.quality;
    cell->reason = marks.reason;
    cell->value = counted ? roundl(sum->value) * (measure->scale != 0 ? measure->scale : 1) : NAN;
    cell->raw = counted ? sum->raw : NAN;
    cell->coverage = counted ? coverage_of(sum) : 0;
    cell->spread = sum->spread;
    cell->running_time = (uint64_t)fminl(sum->running, (long double)INT64_MAX);
    cell->starved = sum->starved;
}

struct cells scale_batch(struct arena *arena, const struct result *result,
                         const struct batch *batch, struct projection projection)
{
    struct numbering keys = {.arena = arena};
    struct cells cells = {0};
    struct sum *sums = NULL;
    size_t sum_count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct reading *reading = &batch->readings[i];
        struct row_key key = {(uint32_t)reading->measure,
                              result_project(result, result->measures.items[reading->measure],
                                             &reading->point, projection)};
        size_t number = numbering_add(&keys, KEY_OF(key));
        if (number >= cells.count) {
            ARENA_PUSH(arena, cells.items, cells.count)->key = key;
            ARENA_PUSH(arena, sums, sum_count)->spread = NAN;
        }
        add_reading(&sums[number], arena, reading);
    }
    for (size_t i = 0; i < cells.count; i++)
        fill_cell(&cells.items[i], &sums[i], result->measures.items[cells.items[i].key.measure]);
    return cells;
}
