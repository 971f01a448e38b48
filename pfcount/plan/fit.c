#include "pfcount/plan/fit.h"

#include <string.h>

#include "base/text.h"
#include "pfcount/plan/assign.h"

/* The counters that an event competes for, by name; NULL if there is no end to them. */
static const char *event_family(const struct event *event)
{
    switch (event->kind) {
    case EVENT_CORE:
        return "core";
    case EVENT_BREAKPOINT:
        return "breakpoint";
    case EVENT_UNCORE:
        return event->limits.pool ? event->limits.pool : event->encodings[0].device;
    default:
        return NULL;
    }
}

bool same_family(const struct event *a, const struct event *b)
{
    return event_family(a) && event_family(b) && strcmp(event_family(a), event_family(b)) == 0;
}

struct event_refs family_members(struct arena *arena, struct event_refs events,
                                 const struct event *member)
{
    struct event_refs family = {0};
    for (size_t i = 0; i < events.count; i++)
        if (same_family(events.items[i], member))
            event_refs_add(arena, &family, events.items[i]);
    return family;
}

struct event_refs family_heads(struct arena *arena, struct event_refs events)
{
    struct event_refs heads = {0};
    for (size_t i = 0; i < events.count; i++) {
        size_t head = 0;
        while (head < heads.count && !same_family(heads.items[head], events.items[i]))
            head++;
        if (head == heads.count && event_family(events.items[i]))
            event_refs_add(arena, &heads, events.items[i]);
    }
    return heads;
}

static bool covers_cores(const struct event *widest, const struct event *event)
{
    size_t covered = 0;
    for (size_t i = 0; i < event->encoding_count; i++)
        for (size_t j = 0; j < widest->encoding_count; j++)
            covered += text_agrees(event->encodings[i].device, widest->encodings[j].device);
    return covered >= event->encoding_count;
}

bool can_be_one_group(struct event_refs members, struct error *why)
{
    const struct event *first = members.items[0];
    const struct event *widest = widest_member(members);
    for (size_t i = 0; i < members.count; i++) {
        const struct event *other = members.items[i];
        if ((first->kind == EVENT_UNCORE || other->kind == EVENT_UNCORE) &&
            !same_family(first, other))
            return error_set(why, "%s is not counted in the same boxes as %s", other->name,
                             first->name);
        if (other->kind == EVENT_CORE && widest->kind == EVENT_CORE &&
            !covers_cores(widest, other)) {
            error_set(why, "%s and %s are on different kinds of core, and so never count together",
                      widest->name, other->name);
            return error_remedy(why, "make a group for each kind");
        }
    }
    return true;
}

struct event_refs slots_first(struct arena *arena, struct event_refs events)
{
    struct event_refs ordered = {0};
    for (int wanted = 1; wanted >= 0; wanted--)
        for (size_t i = 0; i < events.count; i++)
            if (events.items[i]->encodings->is_slots == wanted)
                event_refs_add(arena, &ordered, events.items[i]);
    return ordered;
}

bool fits_model(struct event_refs events, struct error *why)
{
    struct arena scratch = {0};
    bool fits =
        assign_counters(events.items, events.count, ARENA_NEW(&scratch, int, events.count), why);
    arena_release(&scratch);
    return fits;
}

bool fits_at_once(const struct planner *planner, struct event_refs events, struct error *why)
{
    bool fits = fits_model(events, why);
    struct arena scratch = {0};
    struct event_refs heads = family_heads(&scratch, events);
    for (size_t i = 0; fits && planner->trial && i < heads.count; i++) {
        struct event_refs family = family_members(&scratch, events, heads.items[i]);
        fits = family.count == 1 ||
               planner->trial(planner->trial_context, slots_first(&scratch, family), false, why);
    }
    arena_release(&scratch);
    return fits;
}
