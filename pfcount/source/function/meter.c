#include "pfcount/source/function/meter.h"

#include <linux/hw_breakpoint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pfcount/perf/perf.h"
#include "pfcount/source/follow/trap.h"

/* The counters of one event, one for each hybrid PMU, are neighbours. */
struct meter_counter {
    int fd;
    size_t event, encoding;
    struct count last;
};

static int group_leader(const struct meter *meter, const struct events *events,
                        const struct event *event, size_t encoding)
{
    for (size_t i = 0; event->spec->group && i < meter->count; i++) {
        const struct meter_counter *counter = &meter->counters[i];
        const struct event *other = &events->items[counter->event];
        if (other->spec->group == event->spec->group && other->spec->list == event->spec->list &&
            other->encoding_count == event->encoding_count && counter->encoding == encoding)
            return counter->fd;
    }
    return -1;
}

/* The whole variable, or as much of its start as one debug register can watch. */
static uint64_t watched_length(const struct symbol *variable)
{
    uint64_t length = HW_BREAKPOINT_LEN_8;
    while (variable->address % length != 0 || (variable->size > 0 && length > variable->size))
        length /= 2;
    return length;
}

/* False if the event's symbol is not loaded. */
static bool place_symbol(const struct meter_setup *setup, const struct event *event,
                         struct encoding *encoding)
{
    if (!event->symbol || !setup->image)
        return true;
    const struct location *location =
        &setup->image->locations[landmarks_index_of(setup->landmarks, event)];
    encoding->config1 = location->entries->address;
    if (encoding->breakpoint_type != HW_BREAKPOINT_X && !strchr(event->name, '/'))
        encoding->config2 = watched_length(location->entries);
    return location->count > 0;
}

static bool open_counter(struct meter *meter, const struct meter_setup *setup, pid_t task,
                         struct meter_counter counter, struct error *error)
{
    const struct event *event = &setup->roster->events.items[counter.event];
    struct encoding encoding = event->encodings[counter.encoding];
    if (!place_symbol(setup, event, &encoding))
        return true;
    int leader = group_leader(meter, &setup->roster->events, event, counter.encoding);
    struct perf_event_attr attr = perf_attr(event, &encoding);
    attr.inherit = setup->inherit;
    attr.disabled = attr.enable_on_exec = setup->scope == METER_PLAIN && leader < 0;
    counter.fd = perf_open(&attr, task, -1, leader);
    if (counter.fd < 0) {
        trap_explain_refusal(event, task, error);
        return error_context(error, "cannot count %s", event->name);
    }
    meter->counters[meter->count++] = counter;
    return true;
}

static size_t counters_for(const struct meter_setup *setup, size_t index)
{
    const struct event *event = &setup->roster->events.items[index];
    bool in_scope =
        setup->scope == METER_ALL || (setup->scope == METER_SYMBOLS) == (event->symbol != NULL);
    bool is_counter = setup->roster->entries[index].method == METHOD_COUNTER;
    return in_scope && is_counter ? event->encoding_count : 0;
}

bool meter_open(struct meter *meter, const struct meter_setup *setup, pid_t task,
                struct error *error)
{
    size_t room = 1;
    for (size_t i = 0; i < setup->roster->events.count; i++)
        room += counters_for(setup, i);
    *meter = (struct meter){memory_checked(calloc(room, sizeof *meter->counters)), 0};
    for (size_t i = 0; i < setup->roster->events.count; i++) {
        for (size_t j = 0; j < counters_for(setup, i); j++) {
            struct meter_counter counter = {.event = i, .encoding = j};
            if (!open_counter(meter, setup, task, counter, error)) {
                meter_close(meter);
                return false;
            }
        }
    }
    return true;
}

void meter_close(struct meter *meter)
{
    while (meter->count > 0)
        close(meter->counters[--meter->count].fd);
    free(meter->counters);
    meter->counters = NULL;
}

bool meter_read(struct meter *meter, struct count *sums)
{
    struct count pooled = {0};
    for (size_t i = 0; i < meter->count; i++) {
        struct meter_counter *counter = &meter->counters[i];
        struct count now;
        if (!perf_read(counter->fd, &now))
            return false;
        count_pool(&pooled, count_since(counter->last, now));
        counter->last = now;
        if (i + 1 < meter->count && counter[1].event == counter->event)
            continue;
        if (sums)
            count_add(&sums[counter->event], pooled);
        pooled = (struct count){0};
    }
    return true;
}
