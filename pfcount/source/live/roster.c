#include "pfcount/source/live/roster.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/perf/host.h"
#include "pfcount/perf/perf.h"
#include "pfcount/perf/probe.h"

static const char *const default_events[] = {"task-clock",   "page-faults", "cycles",
                                             "instructions", "branches",    "branch-misses"};

struct builder {
    struct source *source;
    const struct request *request;
    struct roster *roster;
    size_t entry_count;
    bool holds_probe;
    /* The default events that are left out, and the first one's reason. */
    struct strings left_out;
    const char *left_out_reason;
    struct strings approximated;
    const char *approximated_reason;
};

/* Resource usage describes a whole launched command, and nothing else. */
static bool has_usage(const struct request *request)
{
    return request->command_count > 0 && request->pid_count == 0 && !request->start_delay;
}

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

static bool has_stand_in(const struct request *request, const struct event *event)
{
    uint64_t unused = 0;
    return has_usage(request) && !request_has_trigger(request) && !request->system_wide &&
           !request->per_task && !request->no_inherit && !request->print_interval &&
           !event->levels_asked && usage_of(event, &(struct outcome){0}, &unused);
}

static bool is_duration(const struct event *event)
{
    return event->kind == EVENT_TOOL && event->encodings[0].config == TOOL_DURATION;
}

static void enter(struct builder *builder, const struct event *event, struct roster_entry entry)
{
    struct source *source = builder->source;
    struct roster *roster = builder->roster;
    *ARENA_PUSH(source->arena, roster->events.items, roster->events.count) = *event;
    *ARENA_PUSH(source->arena, roster->entries, builder->entry_count) = entry;
    bool implies_system_wide = event->kind == EVENT_UNCORE && !builder->request->system_wide;
    *ARENA_PUSH(source->arena, source->quantities.items, source->quantities.count) =
        (struct quantity){
            .name = event->name,
            .unit = event->unit,
            .scale = event->scale,
            .remark = implies_system_wide ? "system-wide" : NULL,
            .hidden = event->spec->optional && is_duration(event),
            .may_be_missing = event->spec->optional || entry.method == METHOD_NONE,
        };
    if (entry.method == METHOD_NONE)
        return;
    if (implies_system_wide)
        notes_add(source->notes, "%s is an uncore event, so it is counted system-wide",
                  event->name);
    notes_append(source->notes, &event->notes);
}

static void add_name(struct builder *builder, struct strings *names, const char **reason,
                     const struct event *event, const struct error *why)
{
    *ARENA_PUSH(builder->source->arena, names->items, names->count) = event->name;
    if (!*reason)
        *reason = error_text(builder->source->arena, why);
}

/* `why` does not name the event yet. */
static bool enter_missing(struct builder *builder, const struct event *event, enum quality fate,
                          struct error *why)
{
    if (event->spec->optional) {
        add_name(builder, &builder->left_out, &builder->left_out_reason, event, why);
        return true;
    }
    error_context(why, "cannot count %s", event->name);
    if (!builder->request->skip_missing)
        return false;
    notes_add(builder->source->notes, "%s", error_text(builder->source->arena, why));
    enter(builder, event, (struct roster_entry){METHOD_NONE, fate, NULL, -1});
    return true;
}

/*
 * The kernel is slow to set up the first per-task event and to take down a tracepoint, so those
 * probes stay open across the runs. Others would only use up descriptors and breakpoint slots.
 */
static int keep_or_close(struct builder *builder, const struct event *event, int fd)
{
    if (event->kind == EVENT_BREAKPOINT ||
        (builder->holds_probe && event->kind != EVENT_TRACEPOINT))
        file_close(&fd);
    builder->holds_probe |= fd >= 0;
    return fd;
}

static bool enter_event(struct builder *builder, const struct event *event, struct error *error)
{
    const struct request *request = builder->request;
    if (event->kind == EVENT_TOOL) {
        if (!is_duration(event) && !has_usage(request) && request->mode != MODE_PLAN) {
            error_set(error, "it is known only for the whole life of a command that pfcount runs");
            return enter_missing(builder, event, QUALITY_UNSUPPORTED, error);
        }
        enter(builder, event, (struct roster_entry){METHOD_USAGE, QUALITY_EXACT, NULL, -1});
        return true;
    }
    int fd = -1;
    bool on_paper = request->mode == MODE_PLAN && (request->pmu || event->foreign_model);
    enum quality fate = on_paper ? QUALITY_EXACT : probe_open(builder->source, event, &fd, error);
    if (fate == QUALITY_EXACT) {
        fd = keep_or_close(builder, event, fd);
        enter(builder, event, (struct roster_entry){METHOD_COUNTER, fate, NULL, fd});
    } else if (has_stand_in(request, event) &&
               (fate == QUALITY_DENIED || !host_facts_read().has_perf_event)) {
        add_name(builder, &builder->approximated, &builder->approximated_reason, event, error);
        enter(builder, event,
              (struct roster_entry){METHOD_USAGE, QUALITY_APPROXIMATE, "from resource usage", -1});
    } else {
        return enter_missing(builder, event, fate, error);
    }
    return true;
}

static bool enter_unresolved(struct builder *builder, const struct event_spec *spec,
                             enum resolution resolution, struct error *error)
{
    if (resolution == RESOLVE_INVALID && !spec->optional)
        return false;
    size_t named = strlen(spec->name) + strlen(": ");
    if (strlen(error->cause) > named && text_begins(error->cause, spec->name))
        memmove(error->cause, error->cause + named, strlen(error->cause + named) + 1);
    struct event event = dummy_event;
    event.name = event.canonical = spec->name;
    event.spec = spec;
    return enter_missing(builder, &event,
                         resolution == RESOLVE_DENIED ? QUALITY_DENIED : QUALITY_UNSUPPORTED,
                         error);
}

static bool enter_spec(struct builder *builder, const struct event_spec *spec, struct error *error)
{
    struct source *source = builder->source;
    struct events events = {0};
    enum resolution resolution = event_resolve(source->arena, spec, source->model, &events, error);
    if (resolution != RESOLVED)
        return enter_unresolved(builder, spec, resolution, error);
    if (builder->entry_count + events.count > MAX_EVENTS) {
        error_set(error, "%s: there are more events than the limit of %d", spec->name, MAX_EVENTS);
        return error_remedy(error, "count them in several runs");
    }
    for (size_t i = 0; i < events.count; i++)
        if (!enter_event(builder, &events.items[i], error))
            return false;
    return true;
}

static struct event_specs default_specs(struct arena *arena, const struct request *request)
{
    struct event_specs specs = {0};
    for (size_t i = 0; i < COUNT_OF(default_events); i++)
        *ARENA_PUSH(arena, specs.items, specs.count) = (struct event_spec){
            .name = default_events[i], .levels = request->levels, .optional = true};
    /* For cpus-used, which on whole CPUs would count idle time as use. */
    if (!request_has_trigger(request) && !request->system_wide)
        *ARENA_PUSH(arena, specs.items, specs.count) =
            (struct event_spec){.name = "duration_time", .optional = true};
    return specs;
}

static bool explain_choices(const struct builder *builder, struct error *error)
{
    struct source *source = builder->source;
    const struct strings *left_out = &builder->left_out;
    const struct strings *approximated = &builder->approximated;
    if (left_out->count == COUNT_OF(default_events))
        return error_set(error, "cannot count any of the default events: %s",
                         builder->left_out_reason);
    if (left_out->count > 0)
        notes_add(source->notes, "left out %s: %s",
                  text_join(source->arena, left_out->items, left_out->count, ", "),
                  builder->left_out_reason);
    if (approximated->count > 0)
        notes_add(source->notes, "took %s from the command's resource usage: %s",
                  text_join(source->arena, approximated->items, approximated->count, ", "),
                  builder->approximated_reason);
    return true;
}

bool roster_make(struct source *source, struct roster *roster, struct error *error)
{
    struct builder builder = {.source = source, .request = source->request, .roster = roster};
    struct event_specs specs = source->selection->specs;
    if (specs.count == 0)
        specs = default_specs(source->arena, source->request);
    for (size_t i = 0; i < specs.count; i++)
        if (!enter_spec(&builder, &specs.items[i], error))
            return false;
    return explain_choices(&builder, error);
}

void roster_read_usage(const struct roster *roster, const struct outcome *outcome,
                       struct batch *batch)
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
        if (outcome->survivors > 0 && !is_duration(event)) {
            reading->quality = QUALITY_PARTIAL;
            reading->reason = SURVIVOR_REASON;
        }
    }
}

void roster_read_duration(const struct roster *roster, uint64_t duration, struct batch *batch)
{
    for (size_t i = 0; i < roster->events.count; i++)
        if (is_duration(&roster->events.items[i]))
            batch_add(batch, i)->count.raw = duration;
}

void roster_close(struct roster *roster)
{
    for (size_t i = 0; i < roster->events.count; i++)
        file_close(&roster->entries[i].held_fd);
}
