#include "pfcount/source/live/readings.h"

#include <string.h>
#include <sys/param.h>

struct count *counts_in_total(struct arena *arena, const struct counters *counters)
{
    struct count *counts = ARENA_NEW(arena, struct count, counters->count);
    for (size_t i = 0; i < counters->count; i++)
        counts[i] = counters->items[i].total;
    return counts;
}

struct count *counts_in_interval(struct arena *arena, struct counters *counters)
{
    struct count *counts = ARENA_NEW(arena, struct count, counters->count);
    for (size_t i = 0; i < counters->count; i++) {
        struct counter *counter = &counters->items[i];
        counts[i] = count_since(counter->at_last_interval, counter->total);
        counter->at_last_interval = counter->total;
    }
    return counts;
}

struct gathering {
    const struct counters *counters;
    const struct roster *roster;
    const struct count *counts;
    struct batch *batch;
    size_t next; /* The first counter that is not gathered yet. */
    /* For each event: its count on the target in hand, and its sum over the targets at a place. */
    struct slot {
        struct count on_target, at_place;
        bool is_present;
    } * slots;
};

static struct count timed_count(const struct gathering *gathering, size_t index)
{
    const struct counter *counter = &gathering->counters->items[index];
    struct count count = gathering->counts[index];
    if (counter->clock_count == 0 &&
        !target_is_task_on_one_cpu(&gathering->counters->targets.items[counter->target]))
        return count;
    count.enabled = 0;
    for (size_t i = 0; i < counter->clock_count; i++)
        count.enabled += gathering->counts[counter->first_clock + i].running;
    count.enabled = MAX(count.enabled, count.running);
    return count;
}

/* Boxes are read one by one, and the kinds of core under one task are pooled. */
static void gather_target(struct gathering *gathering, size_t target, size_t place)
{
    const struct counters *counters = gathering->counters;
    for (; gathering->next < counters->count && counters->items[gathering->next].target <= target;
         gathering->next++) {
        const struct counter *counter = &counters->items[gathering->next];
        if (!counter->group || counter->target < target)
            continue;
        size_t event = (size_t)(counter->event - gathering->roster->events.items);
        struct count count = timed_count(gathering, gathering->next);
        if (counter->event->kind == EVENT_UNCORE) {
            struct reading *reading = batch_add(gathering->batch, event);
            reading->place = place;
            reading->count = count;
            reading->boxes_present = (unsigned)counter->event->encoding_count;
            reading->boxes_used = group_box_count(counter->group);
        } else {
            count_pool(&gathering->slots[event].on_target, count);
            gathering->slots[event].is_present = true;
        }
    }
    for (size_t event = 0; event < gathering->roster->events.count; event++) {
        count_add(&gathering->slots[event].at_place, gathering->slots[event].on_target);
        gathering->slots[event].on_target = (struct count){0};
    }
}

static void finish_place(struct gathering *gathering, size_t place)
{
    for (size_t event = 0; event < gathering->roster->events.count; event++) {
        struct slot *slot = &gathering->slots[event];
        if (slot->is_present) {
            struct reading *reading = batch_add(gathering->batch, event);
            reading->place = place;
            reading->count = slot->at_place;
        }
        *slot = (struct slot){0};
    }
}

/* Later runs of --split runs meet the places that the first has added, in the same order. */
static size_t place_of(struct batch *batch, const char *name, size_t *named)
{
    if (!name)
        return NO_PLACE;
    if (*named < batch->place_count && strcmp(batch->places[*named], name) == 0)
        return (*named)++;
    return batch_add_place(batch, "%s", name);
}

void readings_add(const struct counters *counters, const struct roster *roster,
                  const struct count *counts, size_t first_target, struct batch *batch)
{
    struct gathering gathering = {counters, roster, counts, batch, 0, NULL};
    gathering.slots = ARENA_NEW(batch->arena, struct slot, roster->events.count);
    size_t named = counters->run > 0 ? 0 : SIZE_MAX;
    for (size_t target = first_target; target < counters->targets.count; target++) {
        size_t place = place_of(batch, counters->targets.items[target].place, &named);
        gather_target(&gathering, target, place);
        /* Threads without rows are summed before scaling, as the kernel sums inherited ones. */
        if (place != NO_PLACE || target + 1 == counters->targets.count)
            finish_place(&gathering, place);
    }
}

void readings_add_task(const struct counters *counters, const struct roster *roster,
                       const struct count *counts, size_t place, struct batch *batch)
{
    struct arena scratch = {0};
    struct gathering gathering = {counters, roster, counts, batch, 0, NULL};
    gathering.slots = ARENA_NEW(&scratch, struct slot, roster->events.count);
    for (size_t target = 0;
         target < counters->targets.count && counters->targets.items[target].starts_at_exec;
         target++)
        gather_target(&gathering, target, place);
    finish_place(&gathering, place);
    arena_release(&scratch);
}
