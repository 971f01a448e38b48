#include <stdlib.h>

#include "pfcount/plan/plan.h"
#include "test/unit/unit.h"

enum {
    MOST_EVENTS = 7,
    COUNTERS = 3
};

static const struct event_spec spec;
static struct encoding encoding;

static struct event core_event(uint64_t counters)
{
    return (struct event){
        .name = "synthetic",
        .spec = &spec,
        .kind = EVENT_CORE,
        .encodings = &encoding,
        .encoding_count = 1,
        .limits = {.pool = "core", .counters = counters},
    };
}

static struct plan plan_for(const struct event *events, size_t count, trial_function *trial)
{
    struct notes notes = {.arena = arena};
    struct planner planner = {arena, .is_shown = true, .notes = &notes, .trial = trial};
    struct event_refs refs = {0};
    for (size_t i = 0; i < count; i++)
        event_refs_add(arena, &refs, &events[i]);
    struct plan plan;
    ck_assert(plan_make(&planner, refs, &plan, &error));
    return plan;
}

/* By Hall's theorem, K sets are enough if no choice of counters has over K events each. */
static size_t fewest_sets(const struct event *events, size_t count)
{
    size_t fewest = 1;
    for (uint64_t chosen = 1; chosen < 1 << COUNTERS; chosen++) {
        size_t confined = 0;
        size_t size = (size_t)__builtin_popcountll(chosen);
        for (size_t i = 0; i < count; i++)
            confined += (events[i].limits.counters & ~chosen) == 0;
        if ((confined + size - 1) / size > fewest)
            fewest = (confined + size - 1) / size;
    }
    return fewest;
}

UNIT_TEST(the_plan_has_the_fewest_sets_and_each_fits)
{
    unsigned seed = 1;
    for (int round = 0; round < 3000; round++) {
        struct event events[MOST_EVENTS];
        size_t count = 1 + (size_t)rand_r(&seed) % MOST_EVENTS;
        for (size_t i = 0; i < count; i++)
            events[i] = core_event(1 + (uint64_t)rand_r(&seed) % ((1 << COUNTERS) - 1));
        struct plan plan = plan_for(events, count, NULL);
        ck_assert_uint_eq(plan.set_count, fewest_sets(events, count));
        size_t seated = 0;
        for (size_t set = 0; set < plan.set_count; set++) {
            struct event members[MOST_EVENTS];
            size_t size = 0;
            for (size_t i = 0; i < plan.group_count; i++)
                if (group_is_in_set(&plan.groups[i], set))
                    members[size++] = *plan.groups[i].members.items[0];
            ck_assert_uint_eq(fewest_sets(members, size), 1);
            seated += size;
        }
        ck_assert_uint_eq(seated, count);
        arena_release(arena);
    }
}

static size_t trials;

static bool kernel_with_six_counters(void *context, struct event_refs events, bool as_typed,
                                     struct error *why)
{
    ck_assert(!context && !as_typed);
    trials++;
    return events.count <= 6 || error_set(why, "too many");
}

UNIT_TEST(unknown_limits_are_found_by_a_linear_number_of_trials)
{
    enum {
        COUNT = 3000
    };
    struct event *events = ARENA_NEW(arena, struct event, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        events[i] = core_event(0);
    ck_assert_uint_eq(plan_for(events, COUNT, kernel_with_six_counters).set_count, COUNT / 6);
    ck_assert_uint_lt(trials, 20 * (size_t)COUNT);
}
