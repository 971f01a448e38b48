#include "pfcount/source/live/usage.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/host_file.h"
#include "pfcount/source/live/identity.h"

/* Of /proc/stat's first line, after its label. */
enum {
    FIELD_IRQ = 5,
    FIELD_STEAL = 7,
};

/* How far a counter's time may pass the resource usage of the same tasks: /proc/stat has ticks. */
#define TIME_SLACK (12 * NS_PER_MS)
#define TIME_SLACK_FRACTION 50
/* The pages that an exec still touches, and the error of the kernel's own figure. */
#define PEAK_SLACK (UINT64_C(256) * 1024)

static bool usage_of(const struct event *event, const struct outcome *outcome, uint64_t *value)
{
    const uint64_t of_tool[] = {
        [TOOL_DURATION] = outcome->real_time,
        [TOOL_USER_TIME] = outcome->user_time,
        [TOOL_SYSTEM_TIME] = outcome->system_time,
        [TOOL_MAX_RSS] = outcome->max_rss,
    };
    const uint64_t of_software[] = {
        [PERF_COUNT_SW_CPU_CLOCK] = outcome->user_time + outcome->system_time,
        [PERF_COUNT_SW_TASK_CLOCK] = outcome->user_time + outcome->system_time,
        [PERF_COUNT_SW_PAGE_FAULTS] = outcome->minor_faults + outcome->major_faults,
        [PERF_COUNT_SW_CONTEXT_SWITCHES] = outcome->context_switches,
        [PERF_COUNT_SW_PAGE_FAULTS_MIN] = outcome->minor_faults,
        [PERF_COUNT_SW_PAGE_FAULTS_MAJ] = outcome->major_faults,
    };
    uint64_t config = event->encodings[0].config;
    if (event->kind == EVENT_TOOL)
        *value = of_tool[config];
    else if (event->kind == EVENT_SOFTWARE && config < COUNT_OF(of_software) &&
             config != PERF_COUNT_SW_CPU_MIGRATIONS)
        *value = of_software[config];
    else
        return false;
    return true;
}

bool usage_has(const struct event *event)
{
    uint64_t unused = 0;
    return usage_of(event, &(struct outcome){0}, &unused);
}

bool usage_is_needed(const struct roster *roster)
{
    for (size_t i = 0; i < roster->events.count; i++)
        if (roster->entries[i].method == METHOD_USAGE &&
            !event_is_tool(&roster->events.items[i], TOOL_DURATION))
            return true;
    return false;
}

uint64_t usage_stolen_time(void)
{
    struct arena scratch = {0};
    char *text = process_read(&scratch, "/proc/stat");
    char *field = text ? strchr(text, ' ') : NULL;
    uint64_t ticks = 0;
    for (int i = 0; field && i <= FIELD_STEAL; i++) {
        uint64_t value = strtoull(field, &field, 10);
        ticks += i >= FIELD_IRQ ? value : 0;
    }
    arena_release(&scratch);
    return ticks * (NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK));
}

/* A child is in its parent's resource usage only if the parent has waited for it. */
static bool lacks_tasks(const struct outcome *outcome, struct usage_check check)
{
    uint64_t used = outcome->user_time + outcome->system_time;
    return check.followed_time > used + used / TIME_SLACK_FRACTION + TIME_SLACK + check.stolen_time;
}

static void mark(const struct event *event, const struct outcome *outcome, struct usage_check check,
                 struct reading *reading)
{
    if (outcome->survivors > 0)
        reading_weaken(reading, QUALITY_PARTIAL, SURVIVOR_REASON);
    if (lacks_tasks(outcome, check))
        reading_weaken(reading, QUALITY_PARTIAL, "without children that nobody waited for");
    if (check.first_task_only)
        reading_weaken(reading, QUALITY_APPROXIMATE, "includes any threads and children");
    if (outcome->has_doubtful_orphan)
        reading_weaken(reading, QUALITY_APPROXIMATE, "includes an orphan that may be another's");
    if (event_is_tool(event, TOOL_MAX_RSS) &&
        outcome->max_rss <= outcome->rss_before_exec + PEAK_SLACK)
        reading_weaken(reading, QUALITY_APPROXIMATE, "at most: it was as large before its exec");
}

void usage_read(const struct roster *roster, const struct outcome *outcome,
                struct usage_check check, struct batch *batch)
{
    for (size_t i = 0; i < roster->events.count; i++) {
        const struct roster_entry *entry = &roster->entries[i];
        const struct event *event = &roster->events.items[i];
        if (entry->method == METHOD_COUNTER)
            continue;
        struct reading *reading = batch_add(batch, i);
        reading->quality = entry->quality;
        reading->reason = entry->reason;
        if (entry->method != METHOD_USAGE)
            continue;
        usage_of(event, outcome, &reading->count.raw);
        if (!event_is_tool(event, TOOL_DURATION))
            mark(event, outcome, check, reading);
    }
}

void usage_read_duration(const struct roster *roster, uint64_t duration, struct batch *batch)
{
    for (size_t i = 0; i < roster->events.count; i++)
        if (event_is_tool(&roster->events.items[i], TOOL_DURATION))
            batch_add(batch, i)->count.raw = duration;
}
