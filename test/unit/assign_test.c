#include <stdlib.h>

#include "pfcount/plan/assign.h"
#include "test/unit/unit.h"

enum {
    MOST_EVENTS = 8,
    COUNTERS = 6,
    TRIALS = 20000,
};

static const char *const pools[] = {"first", "second"};
static const char *const registers[] = {"A", "B", "C", "D", "E", "F"};

/* The rules, stated for one pair of events and the counters that they are given. */
static bool pair_is_allowed(const struct event_limits *a, int a_counter,
                            const struct event_limits *b, int b_counter)
{
    if (a->pool != b->pool)
        return true;
    uint64_t shared = a->filter_mask & b->filter_mask;
    return a_counter != b_counter && (a->filter_value & shared) == (b->filter_value & shared) &&
           !(a->registers[0] && a->registers[0] == b->registers[0]);
}

static bool may_take(const struct event *events, const int *counters, size_t index)
{
    bool allowed = events[index].limits.counters & COUNTER(counters[index]);
    for (size_t i = 0; i < index; i++)
        allowed &=
            pair_is_allowed(&events[i].limits, counters[i], &events[index].limits, counters[index]);
    return allowed;
}

static bool brute_force(const struct event *events, size_t count, int *counters, size_t index)
{
    if (index == count)
        return true;
    for (counters[index] = 0; counters[index] < COUNTERS; counters[index]++)
        if (may_take(events, counters, index) && brute_force(events, count, counters, index + 1))
            return true;
    return false;
}

static uint64_t below(unsigned short *seed, uint64_t limit)
{
    return (uint64_t)nrand48(seed) % limit;
}

static struct event random_event(unsigned short *seed)
{
    struct event event = {.name = "event"};
    event.limits.pool = pools[below(seed, 4) == 0];
    while (event.limits.counters == 0) {
        event.limits.counters = below(seed, COUNTER(COUNTERS));
        event.limits.counters &= below(seed, COUNTER(COUNTERS));
    }
    if (below(seed, 4) == 0) {
        event.limits.filter_mask = below(seed, 4);
        event.limits.filter_value = below(seed, 4) & event.limits.filter_mask;
    }
    if (below(seed, 4) == 0)
        event.limits.registers[0] = registers[below(seed, COUNT_OF(registers))];
    return event;
}

static bool trial_fits(unsigned short *seed)
{
    struct event events[MOST_EVENTS];
    const struct event *pointers[MOST_EVENTS];
    size_t count = 1 + below(seed, MOST_EVENTS);
    for (size_t i = 0; i < count; i++) {
        events[i] = random_event(seed);
        pointers[i] = &events[i];
    }
    int counters[MOST_EVENTS];
    bool fits = brute_force(events, count, counters, 0);
    bool agrees = assign_counters(pointers, count, counters, &error) == fits;
    for (size_t i = 0; agrees && fits && i < count; i++)
        agrees = counters[i] >= 0 && may_take(events, counters, i);
    if (!agrees)
        ck_abort_msg("it differs from brute force on %zu events", count);
    return fits;
}

UNIT_TEST(assignment_agrees_with_brute_force)
{
    unsigned short seed[3] = {1, 2, 3};
    int fitting = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        fitting += trial_fits(seed);
    /* Both answers must be well tried. */
    ck_assert(fitting > TRIALS / 4 && fitting < TRIALS * 3 / 4);
}

UNIT_TEST(a_chain_of_moves_through_all_64_counters_is_found)
{
    struct event events[64];
    const struct event *pointers[64];
    for (int i = 0; i < 64; i++) {
        uint64_t allowed = i < 63 ? COUNTER(i) | COUNTER(i + 1) : COUNTER(0);
        events[i] = (struct event){.name = "link", .limits = {.pool = "core", .counters = allowed}};
        pointers[i] = &events[i];
    }
    int counters[64];
    ck_assert(assign_counters(pointers, 64, counters, &error));
    for (int i = 0; i < 64; i++)
        ck_assert_int_eq(counters[i], (i + 1) % 64);
}

UNIT_TEST(an_event_for_all_boxes_takes_a_counter_in_each)
{
    struct event all = {.name = "all", .limits = {.pool = "box", .counters = 0x3}};
    struct event zero = {.name = "zero", .limits = {"box_0", "box", .counters = 0x3}};
    struct event one = {.name = "one", .limits = {"box_1", "box", .counters = 0x3}};
    int counters[3];
    ck_assert(assign_counters((const struct event *[]){&zero, &one, &all}, 3, counters, &error));
    ck_assert(counters[0] == 1 && counters[1] == 1 && counters[2] == 0);
    ck_assert(!assign_counters((const struct event *[]){&zero, &zero, &all}, 3, counters, &error));
}
