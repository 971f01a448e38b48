#include "pfcount/perf/turns.h"

#include <errno.h>

#include "base/file.h"

/* Linux 5.13 brought this flag, and also began to move the inherited copies of a breakpoint. */
static bool moves_inherited_breakpoints(void)
{
    struct perf_event_attr attr = perf_attr(&dummy_event, dummy_event.encodings);
    attr.remove_on_exec = 1;
    int fd = perf_open(&attr, 0, -1, -1);
    bool is_known = fd >= 0 || errno != EINVAL;
    file_close(&fd);
    return is_known;
}

bool turns_check(const struct counters *counters, struct error *error)
{
    size_t i = 0;
    while (i < counters->count && !counters->items[i].borrows)
        i++;
    if (i == counters->count || moves_inherited_breakpoints())
        return true;
    error_set(error, "the breakpoint slots are used up, and rotating them needs Linux 5.13");
    return error_remedy(error, "use --split runs");
}

static bool end_turn(struct counter *counter, struct error *error)
{
    return counter_control(counter, PERF_EVENT_IOC_DISABLE, NULL, error) &&
           (!counter->shares || counter_update(counter, error));
}

/* What a shared descriptor has counted for others is not this counter's. */
static bool take_slot(const struct counters *counters, struct counter *counter, struct error *error)
{
    struct perf_event_attr attr = counter_attr(counters, counter);
    struct count own = counter->total;
    bool taken = counter_control(counter, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr, error) &&
                 counter_update(counter, error);
    counter->total = own;
    return taken;
}

static bool begin_turn(const struct counters *counters, struct counter *counter,
                       struct error *error)
{
    return (!counter->shares || take_slot(counters, counter, error)) &&
           counter_control(counter, PERF_EVENT_IOC_ENABLE, NULL, error);
}

static bool goes_from_off_to_on(const struct counter *counter, size_t off, size_t on)
{
    return counter->leads && counter->group && counter->group->sharing == SHARING_TIMER &&
           !group_is_in_set(counter->group, off) && group_is_in_set(counter->group, on);
}

bool turns_advance(struct counters *counters, struct error *error)
{
    size_t old = counters->turn;
    counters->turn = (old + 1) % counters->plan->turn_count;
    struct counter *end = counters->items + counters->count;
    for (struct counter *counter = counters->items; counter < end; counter++)
        if (goes_from_off_to_on(counter, counters->turn, old) && !end_turn(counter, error))
            return false;
    for (struct counter *counter = counters->items; counter < end; counter++)
        if (goes_from_off_to_on(counter, old, counters->turn) &&
            !begin_turn(counters, counter, error))
            return false;
    return true;
}
