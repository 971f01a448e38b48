#include "pfcount/plan/assign.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

enum {
    MAX_COUNTERS = 64
};

/* A bipartite matching of one pool's events and counters. */
struct matching {
    const struct event *const *events;
    uint64_t taken;
    size_t holder[MAX_COUNTERS]; /* Of each counter that is taken. */
    uint64_t visited;            /* The counters that the latest search has tried. */
};

static bool same(const char *a, const char *b)
{
    return a && b && (a == b || strcmp(a, b) == 0);
}

/* Whether `other` is counted where `event` is. */
static bool covers(const struct event *other, const struct event *event)
{
    return same(other->limits.pool, event->limits.pool) ||
           same(other->limits.pool, event->limits.wider_pool);
}

static bool can_share(const struct event *a, const struct event *b, struct error *why)
{
    if (!covers(a, b) && !covers(b, a))
        return true;
    const struct event_limits *first = &a->limits;
    const struct event_limits *second = &b->limits;
    uint64_t bits = first->filter_mask & second->filter_mask;
    if ((first->filter_value ^ second->filter_value) & bits)
        return error_set(why,
                         "%s and %s need different values (0x%" PRIx64 " and 0x%" PRIx64
                         ") in the one filter register of each box",
                         a->name, b->name, first->filter_value & bits, second->filter_value & bits);
    for (size_t i = 0; i < COUNT_OF(first->registers); i++)
        for (size_t j = 0; j < COUNT_OF(second->registers); j++)
            if (same(first->registers[i], second->registers[j]))
                return error_set(why, "%s and %s both need the register %s", a->name, b->name,
                                 first->registers[i]);
    return true;
}

static bool check_registers(const struct event *const *events, size_t count, struct error *why)
{
    for (size_t i = 0; i < count; i++) {
        const struct event_limits *limits = &events[i]->limits;
        bool needs_any = limits->filter_mask || limits->registers[0] || limits->registers[1];
        for (size_t j = i + 1; needs_any && j < count; j++)
            if (!can_share(events[i], events[j], why))
                return false;
    }
    return true;
}

static bool check_quotas(const struct event *const *events, size_t count, struct error *why)
{
    for (size_t i = 0; i < count; i++) {
        const struct quota *quota = &events[i]->limits.quota;
        unsigned needed = 0;
        for (size_t j = 0; quota->name && j <= i && needed <= quota->available; j++)
            if (covers(events[j], events[i]) && same(events[j]->limits.quota.name, quota->name))
                needed += events[j]->limits.quota.needed;
        if (needed > quota->available)
            return error_set(why, "%s and those before it need more than the %u %s",
                             events[i]->name, quota->available, quota->name);
    }
    return true;
}

static bool take(struct matching *matching, int counter, size_t event)
{
    matching->taken |= COUNTER(counter);
    matching->holder[counter] = event;
    return true;
}

/* Takes a free counter, or else one whose holder can move. At most MAX_COUNTERS calls deep. */
static bool place(struct matching *matching, size_t event)
{
    uint64_t allowed = matching->events[event]->limits.counters;
    if (allowed & ~matching->taken)
        return take(matching, __builtin_ctzll(allowed & ~matching->taken), event);
    while (allowed & ~matching->visited) {
        int counter = __builtin_ctzll(allowed & ~matching->visited);
        matching->visited |= COUNTER(counter);
        if (place(matching, matching->holder[counter]))
            return take(matching, counter, event);
    }
    return false;
}

/* A search that fails has visited a set of counters that is one too small for its events. */
static bool explain_shortage(const struct matching *matching, size_t event, struct error *why)
{
    struct arena scratch = {0};
    const char *names[MAX_COUNTERS];
    size_t count = 0;
    for (int counter = 0; counter < MAX_COUNTERS; counter++)
        if (matching->visited & COUNTER(counter))
            names[count++] = matching->events[matching->holder[counter]]->name;
    error_set(why, "%s and %s are %zu events for %zu counter%s, [ %s ]",
              text_join(&scratch, names, count, ", "), matching->events[event]->name, count + 1,
              count, text_plural(count), counters_text(&scratch, matching->visited));
    arena_release(&scratch);
    return false;
}

static bool place_pool(struct matching *matching, size_t count, const char *pool, struct error *why)
{
    for (size_t i = 0; i < count; i++) {
        const struct event_limits *limits = &matching->events[i]->limits;
        matching->visited = 0;
        if (limits->counters && same(limits->pool, pool) && !place(matching, i))
            return explain_shortage(matching, i, why);
    }
    return true;
}

/* Events for all boxes go first, so that one box's own events take the counters that are left. */
static bool assign_pool(const struct event *const *events, size_t count,
                        const struct event_limits *limits, int *counters, struct error *why)
{
    struct matching matching = {.events = events};
    if (!place_pool(&matching, count, limits->wider_pool, why) ||
        !place_pool(&matching, count, limits->pool, why))
        return false;
    for (int counter = 0; counter < MAX_COUNTERS; counter++)
        if (matching.taken & COUNTER(counter))
            counters[matching.holder[counter]] = counter;
    return true;
}

bool assign_counters(const struct event *const *events, size_t count, int *counters,
                     struct error *why)
{
    if (!check_registers(events, count, why) || !check_quotas(events, count, why))
        return false;
    for (size_t i = 0; i < count; i++)
        counters[i] = NO_COUNTER;
    for (size_t i = 0; i < count; i++) {
        const struct event_limits *limits = &events[i]->limits;
        if (limits->pool && limits->counters && counters[i] == NO_COUNTER &&
            !assign_pool(events, count, limits, counters, why))
            return false;
    }
    return true;
}
