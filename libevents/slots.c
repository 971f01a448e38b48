#include "libevents/slots.h"

#include <linux/perf_event.h>

#include "base/text.h"
#include "libevents/pmu_view.h"

#define SLOTS_REGISTER "for slots"

enum {
    SLOTS_CONFIG = 0x400,
    FIRST_SHARE = 0x8000,
    SHARE_NUMBER = 0x700,
};

void slots_recognise(struct event *event, const struct chip *paper)
{
    for (size_t i = 0; event->kind == EVENT_CORE && i < event->encoding_count; i++) {
        struct encoding *encoding = &event->encodings[i];
        bool is_slots = encoding->config == SLOTS_CONFIG;
        if (encoding->type < PERF_TYPE_RAW ||
            (!is_slots && (encoding->config & ~(uint64_t)SHARE_NUMBER) != FIRST_SHARE))
            continue;
        struct arena scratch = {0};
        struct pmu_view view = {encoding->device ? encoding->device : "cpu", paper};
        if (view_read(&scratch, view, "events", "slots")) {
            encoding->is_slots = is_slots;
            encoding->needs_slots = !is_slots;
            event->limits.counters = 0;
            event->limits.registers[0] = is_slots ? SLOTS_REGISTER : NULL;
        }
        arena_release(&scratch);
    }
}

static const struct encoding *share_of(const struct event *event)
{
    for (size_t i = 0; i < event->encoding_count; i++)
        if (event->encodings[i].needs_slots)
            return &event->encodings[i];
    return NULL;
}

bool event_leader(struct arena *arena, const struct event *event, struct event *leader)
{
    const struct encoding *share = share_of(event);
    if (!share)
        return false;
    const char *device = share->device ? share->device : "cpu";
    *leader = (struct event){
        .name = arena_printf(arena, "%s/slots/%s", device,
                             event->levels == LEVEL_USER ? "" : levels_letters(event->levels)),
        .canonical = arena_printf(arena, "%s/config=0x%x/", device, SLOTS_CONFIG),
        .spec = event->spec,
        .kind = EVENT_CORE,
        .encodings = ARENA_NEW(arena, struct encoding, 1),
        .encoding_count = 1,
        .levels = event->levels,
        .exclude_guest = event->exclude_guest,
        .exclude_host = event->exclude_host,
        .scale = 1,
        .foreign_model = event->foreign_model,
        .limits = {event->limits.pool, .registers = {SLOTS_REGISTER}},
    };
    *leader->encodings = (struct encoding){share->device, share->type, SLOTS_CONFIG,
                                           .cpus = share->cpus, .is_slots = true};
    return true;
}

/* A share is of whatever slots counts, so the two must be at the same levels. */
bool event_leads(const struct event *leader, const struct event *event)
{
    const struct encoding *share = share_of(event);
    return share && leader->encodings->is_slots && leader->encodings->type == share->type &&
           text_agrees(leader->encodings->device, share->device) &&
           leader->levels == event->levels && leader->exclude_guest == event->exclude_guest &&
           leader->exclude_host == event->exclude_host;
}
