/* What can be asked of a plan's groups. */
#include "pfcount/plan/plan.h"

#include "base/text.h"

void event_refs_add(struct arena *arena, struct event_refs *refs, const struct event *event)
{
    *ARENA_PUSH(arena, refs->items, refs->count) = event;
}

bool event_refs_has(struct event_refs refs, const struct event *event)
{
    for (size_t i = 0; i < refs.count; i++)
        if (refs.items[i] == event)
            return true;
    return false;
}

void event_refs_append(struct arena *arena, struct event_refs *refs, struct event_refs more)
{
    for (size_t i = 0; i < more.count; i++)
        event_refs_add(arena, refs, more.items[i]);
}

bool group_is_in_set(const struct plan_group *group, size_t set)
{
    return group->sharing == SHARING_NONE ||
           (set >= group->first_set && set < group->first_set + group->set_count);
}

bool group_is_in_run(const struct plan_group *group, size_t run)
{
    return group->sharing != SHARING_RUNS || group_is_in_set(group, run);
}

bool group_has_kind(const struct plan_group *group, enum event_kind kind)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (group->members.items[i]->kind == kind)
            return true;
    return false;
}

bool group_uses_box(const struct plan_group *group, size_t box)
{
    return group->sharing != SHARING_BOXES || box % group->box_stride == group->first_set;
}

bool group_is_pinned(const struct plan_group *group)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (group->members.items[i]->is_pinned)
            return true;
    return false;
}

bool group_is_exclusive(const struct plan_group *group)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (group->members.items[i]->is_exclusive)
            return true;
    return false;
}

const struct event *widest_member(struct event_refs members)
{
    const struct event *widest = members.items[0];
    for (size_t i = 1; i < members.count; i++) {
        const struct event *member = members.items[i];
        if (member->encoding_count > widest->encoding_count ||
            (member->encodings[0].cpus.count > 0 && widest->encodings[0].cpus.count == 0))
            widest = member;
    }
    return widest;
}

const struct encoding *slice_encoding(const struct event *event, const struct event *widest,
                                      size_t slice)
{
    const struct encoding *wanted = &widest->encodings[slice];
    if (event->kind != EVENT_CORE || widest->kind != EVENT_CORE || wanted->cpus.count == 0)
        return &event->encodings[event->encoding_count == widest->encoding_count ? slice : 0];
    for (size_t i = 0; i < event->encoding_count; i++)
        if (text_agrees(event->encodings[i].device, wanted->device))
            return &event->encodings[i];
    return NULL;
}

unsigned boxes_beside(const struct event *event, size_t box)
{
    unsigned count = 0;
    for (size_t i = 0; i < event->encoding_count; i++)
        count += cpu_lists_equal(&event->encodings[i].cpus, &event->encodings[box].cpus);
    return count;
}
