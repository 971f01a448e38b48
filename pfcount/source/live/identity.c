#include "pfcount/source/live/identity.h"

#include <linux/perf_event.h>

#include "base/text.h"

bool event_is_software(const struct event *event, uint64_t config)
{
    return event->kind == EVENT_SOFTWARE && event->encodings->config == config;
}

bool event_is_tool(const struct event *event, enum tool_event tool)
{
    return event->kind == EVENT_TOOL && event->encodings->config == tool;
}

bool event_is_system_call(const struct event *event)
{
    return event->kind == EVENT_TRACEPOINT && (text_begins(event->canonical, "syscalls:") ||
                                               text_begins(event->canonical, "raw_syscalls:"));
}

static bool is_fault(const struct event *event)
{
    static const uint64_t faults[] = {PERF_COUNT_SW_PAGE_FAULTS, PERF_COUNT_SW_PAGE_FAULTS_MIN,
                                      PERF_COUNT_SW_PAGE_FAULTS_MAJ, PERF_COUNT_SW_ALIGNMENT_FAULTS,
                                      PERF_COUNT_SW_EMULATION_FAULTS};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (event_is_software(event, faults[i]))
            return true;
    return event->kind == EVENT_TRACEPOINT &&
           text_begins(event->canonical, "exceptions:page_fault");
}

/* The code that every core of this architecture has for its retired instructions. */
static bool is_raw_instructions(const struct encoding *encoding)
{
#if defined(__aarch64__)
    return encoding->type == PERF_TYPE_RAW && encoding->config == 0x08;
#elif defined(__x86_64__)
    return encoding->type == PERF_TYPE_RAW && encoding->config == 0xc0;
#else
    (void)encoding;
    return false;
#endif
}

static enum steadiness steadiness_of(const struct event *event)
{
    if (is_fault(event))
        return STEADY_ROUGHLY;
    if (event->kind == EVENT_BREAKPOINT || event_is_system_call(event))
        return STEADY_USUALLY;
    if (event->kind != EVENT_CORE)
        return STEADY_NOT;
    if (!event->foreign_model && is_raw_instructions(event->encodings))
        return STEADY_USUALLY;
    /* The canonical name of an event from sysfs is only its code. */
    bool is_named_by_kernel = event->encodings->device && !event->is_labelled;
    return steadiness_of_name(is_named_by_kernel ? event->name : event->canonical);
}

/* Only a core's PMU can see a hypervisor. */
static unsigned levels_that_matter(const struct event *event)
{
    unsigned own = event->levels & (LEVEL_USER | LEVEL_KERNEL);
    if (event->ignores_levels)
        return 0;
    return event->kind == EVENT_CORE || own == 0 ? event->levels : own;
}

struct measure measure_of_event(struct arena *arena, const struct event *event)
{
    struct measure measure = {
        .label = event->name,
        .typed = event->is_labelled ? event->spec->name : NULL,
        .filter = event->spec ? event->spec->filter : NULL,
        .is_gauge = event->is_gauge,
        .unit = event->unit,
        .scale = event->scale,
    };
    if (!event->canonical)
        return measure;
    measure.canonical =
        spelling_with_side(arena, event->canonical, event->exclude_host, event->exclude_guest);
    measure.levels = levels_that_matter(event);
    measure.steadiness = steadiness_of(event);
    return measure;
}
