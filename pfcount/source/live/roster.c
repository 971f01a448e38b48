#include "pfcount/source/live/roster.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "pfcount/perf/filter.h"
#include "pfcount/perf/host.h"
#include "pfcount/perf/perf.h"
#include "pfcount/perf/probe.h"
#include "pfcount/source/live/cpus.h"
#include "pfcount/source/live/identity.h"
#include "pfcount/source/live/usage.h"

static const char *const default_events[] = {"task-clock",   "page-faults", "cycles",
                                             "instructions", "branches",    "branch-misses"};

enum {
    FIRST_HARDWARE_DEFAULT = 2
};

struct roll_call {
    struct source *source;
    const struct job *job;
    struct roster *roster;
    enum extent extent; /* Of the event in hand. */
    bool holds_probe;
    uint64_t held_software; /* A bit for each config. */
    /* The default events that are left out, and the first one's reason. */
    struct strings left_out;
    const char *left_out_reason;
    struct strings approximated;
    const char *approximated_reason;
    struct strings spared;
    const char *spared_reason;
};

/* Resource usage describes a whole launched command, and nothing else. */
static bool has_usage(const struct job *job)
{
    bool plans_for_any_command =
        job->mode == MODE_PLAN && job->scope.target == TARGET_COMMAND && job->cases.count == 0;
    return (job->cases.count > 0 || plans_for_any_command) &&
           job->scope.target != TARGET_PROCESSES && !job->scope.start_delay;
}

static bool has_stand_in(const struct job *job, const struct event *event)
{
    const struct scope *scope = &job->scope;
    return has_usage(job) && scope->target == TARGET_COMMAND && !scope_is_confined(scope) &&
           !job->by_task && !scope->first_task_only && !job->interval && !event->levels_asked &&
           usage_has(event);
}

static void enter(struct roll_call *roll, const struct event *event, struct roster_entry entry)
{
    struct source *source = roll->source;
    struct roster *roster = roll->roster;
    *ARENA_PUSH(source->arena, roster->events.items, roster->events.count) = *event;
    *ARENA_PUSH(source->arena, roster->entries, roster->named_count) = entry;
    const struct scope *scope = &roll->job->scope;
    bool implies_system_wide =
        event->kind == EVENT_UNCORE && (scope->target != TARGET_CPUS || scope->cgroups);
    struct measure measure = measure_of_event(source->arena, event);
    if (entry.method == METHOD_USAGE && measure.levels)
        measure.levels = LEVEL_USER | LEVEL_KERNEL;
    measure.extent = event->kind == EVENT_UNCORE ? roll->extent : EXTENT_CPU;
    measure.remark = implies_system_wide ? "system-wide" : NULL;
    measure.hidden =
        event->spec->is_hidden || (event->spec->optional && event_is_tool(event, TOOL_DURATION));
    measure.may_be_missing = event->spec->optional || event->spec->is_hidden ||
                             entry.method == METHOD_NONE || event->uncovered.count > 0;
    measures_add(source->arena, &source->measures, measure);
    if (entry.method == METHOD_NONE)
        return;
    if (implies_system_wide)
        notes_add(source->notes, "%s is an uncore event, so it is counted system-wide",
                  event->name);
    if (!event->spec->is_hidden || !event_skips_cores(event))
        notes_append(source->notes, &event->notes);
}

static void add_name(struct roll_call *roll, struct strings *names, const char **reason,
                     const struct event *event, const struct error *why)
{
    strings_add(roll->source->arena, names, event->name);
    if (!*reason)
        *reason = error_text(roll->source->arena, why);
}

/* `why` does not name the event yet. */
static bool enter_missing(struct roll_call *roll, const struct event *event, enum quality fate,
                          struct error *why)
{
    if (event->spec->optional) {
        add_name(roll, &roll->left_out, &roll->left_out_reason, event, why);
        return true;
    }
    if (event->spec->is_spare) {
        add_name(roll, &roll->spared, &roll->spared_reason, event, why);
        enter(roll, event, (struct roster_entry){METHOD_NONE, fate, NULL, -1});
        return true;
    }
    error_context(why, "cannot count %s", event->name);
    if (!roll->job->selection.skip_missing)
        return false;
    notes_add(roll->source->notes, "%s", error_text(roll->source->arena, why));
    enter(roll, event, (struct roster_entry){METHOD_NONE, fate, NULL, -1});
    return true;
}

/*
 * The kernel is slow to set up the first per-task event, and patches its own code for the first
 * and the last counter of a tracepoint or software event. So those probes stay open across the
 * runs. Others would only use up descriptors and breakpoint slots.
 */
static int keep_or_close(struct roll_call *roll, const struct event *event, int fd)
{
    uint64_t software =
        event->kind == EVENT_SOFTWARE ? UINT64_C(1) << event->encodings->config % 64 : 0;
    bool is_patched_in = event->kind == EVENT_TRACEPOINT || software & ~roll->held_software;
    if (event->kind == EVENT_BREAKPOINT || (roll->holds_probe && !is_patched_in))
        file_close(&fd);
    roll->holds_probe |= fd >= 0;
    roll->held_software |= software;
    return fd;
}

/* Commands switch the whole count at once, so they can time it and switch an uncore event too. */
static bool can_be_confined(const struct scope *scope, const struct event *event,
                            struct error *error)
{
    bool is_only_controlled = scope->is_controlled && !scope_picks_programs(scope);
    if (event->kind == EVENT_UNCORE && !is_only_controlled) {
        error_set(error, "%s counts for a whole socket, so it cannot follow a task", event->name);
        return error_remedy(error, "count it in a run of its own, or with --control");
    }
    if (event_is_tool(event, TOOL_DURATION) ? is_only_controlled
                                            : event->kind != EVENT_TOOL && !event->is_gauge)
        return true;
    error_set(error, "%s covers the whole command, and cannot be confined to part of it",
              event->name);
    return error_remedy(error, "count task-clock or page-faults instead");
}

/* What the kernel could count, but not within this scope. */
static bool suits_scope(const struct scope *scope, const struct event *event, struct error *error)
{
    if (event->symbol && (scope->target == TARGET_CPUS || scope->has_markers)) {
        error_set(error, "mem:SYMBOL cannot be used with %s",
                  scope->has_markers ? "--regions, except under --simulate" : "--system-wide");
        return error_remedy(error, "give the address instead, in a program that is not a PIE");
    }
    if (event->leaves_out_idle && scope->target == TARGET_CPUS) {
        error_set(error, "%s: Linux leaves out idle time only when it samples", event->name);
        return error_remedy(error,
                            "leave out the modifier I, or count a command, which is never idle");
    }
    return !scope_is_confined(scope) || can_be_confined(scope, event, error);
}

static bool is_on_paper(const struct roll_call *roll, const struct event *event)
{
    const struct job *job = roll->job;
    if (job->mode != MODE_PLAN)
        return false;
    const char *foreign = model_foreign_name(roll->source->arena, job->model);
    foreign = foreign ? foreign : event->foreign_model;
    if (foreign)
        roll->roster->foreign_model = foreign;
    return foreign != NULL;
}

static enum quality try_event(const struct roll_call *roll, struct event *event, int *fd,
                              struct error *why)
{
    struct arena *arena = roll->source->arena;
    const struct scope *scope = &roll->job->scope;
    if (is_on_paper(roll, event))
        return QUALITY_EXACT;
    enum quality fate = probe_open(arena, event, scope->target == TARGET_CPUS, fd, why);
    if (fate != QUALITY_EXACT || cpus_confine(arena, &scope->cpus, event, why))
        return fate;
    file_close(fd);
    return QUALITY_UNSUPPORTED;
}

static bool enter_event(struct roll_call *roll, struct event *event, struct error *error)
{
    const struct job *job = roll->job;
    roll->extent = job->scope.target == TARGET_CPUS ? cpus_extent(event) : EXTENT_CPU;
    if (!suits_scope(&job->scope, event, error))
        return event->spec->is_spare && enter_missing(roll, event, QUALITY_UNSUPPORTED, error);
    if (event->kind != EVENT_TRACEPOINT && !filter_try(roll->source->arena, event, -1, error))
        return false;
    if (event->kind == EVENT_TOOL) {
        if (!event_is_tool(event, TOOL_DURATION) && !has_usage(job)) {
            error_set(error, "it is known only for the whole life of a command that pfcount runs");
            return enter_missing(roll, event, QUALITY_UNSUPPORTED, error);
        }
        enter(roll, event, (struct roster_entry){METHOD_USAGE, QUALITY_EXACT, NULL, -1});
        return true;
    }
    int fd = -1;
    enum quality fate = try_event(roll, event, &fd, error);
    if (fd >= 0 && !filter_try(roll->source->arena, event, fd, error)) {
        file_close(&fd);
        return false;
    }
    if (fate == QUALITY_EXACT) {
        fd = keep_or_close(roll, event, fd);
        enter(roll, event, (struct roster_entry){METHOD_COUNTER, fate, NULL, fd});
    } else if (has_stand_in(job, event) &&
               (fate == QUALITY_DENIED || !host_facts_read().has_perf_event)) {
        add_name(roll, &roll->approximated, &roll->approximated_reason, event, error);
        enter(roll, event,
              (struct roster_entry){METHOD_USAGE, QUALITY_APPROXIMATE, "from resource usage", -1});
    } else {
        return enter_missing(roll, event, fate, error);
    }
    return true;
}

static bool enter_unresolved(struct roll_call *roll, const struct event_spec *spec,
                             enum resolution resolution, struct error *error)
{
    if (resolution == RESOLVE_INVALID && !spec->optional && !spec->is_spare)
        return false;
    size_t named = strlen(spec->name) + strlen(": ");
    if (strlen(error->cause) > named && text_begins(error->cause, spec->name))
        memmove(error->cause, error->cause + named, strlen(error->cause + named) + 1);
    struct event event = dummy_event;
    event.name = spec->name;
    event.spec = spec;
    return enter_missing(
        roll, &event, resolution == RESOLVE_DENIED ? QUALITY_DENIED : QUALITY_UNSUPPORTED, error);
}

static bool enter_spec(void *context, const struct event_spec *spec, struct error *error)
{
    struct roll_call *roll = context;
    struct source *source = roll->source;
    struct events events = {0};
    enum resolution resolution = event_resolve(source->arena, spec, source->model, &events, error);
    if (resolution != RESOLVED)
        return enter_unresolved(roll, spec, resolution, error);
    if (roll->roster->named_count + events.count > MAX_EVENTS) {
        error_set(error, "%s: there are more events than the limit of %d", spec->name, MAX_EVENTS);
        return error_remedy(error, "count them in several runs");
    }
    for (size_t i = 0; i < events.count; i++)
        if (!enter_event(roll, &events.items[i], error))
            return false;
    return true;
}

static bool enter_default(struct roll_call *roll, const char *name, struct error *error)
{
    struct event_spec *spec = ARENA_NEW(roll->source->arena, struct event_spec, 1);
    *spec = (struct event_spec){.name = name, .levels = roll->job->scope.levels, .optional = true};
    return enter_spec(roll, spec, error);
}

static bool enter_defaults(struct roll_call *roll, struct error *error)
{
    const struct scope *scope = &roll->job->scope;
    for (size_t i = 0; i < COUNT_OF(default_events); i++) {
        /* Where the first hardware event has found no PMU, trying the rest would only cost time. */
        if (i > FIRST_HARDWARE_DEFAULT && strings_find(roll->left_out, "cycles") &&
            !host_has_core_pmu())
            strings_add(roll->source->arena, &roll->left_out, default_events[i]);
        else if (!enter_default(roll, default_events[i], error))
            return false;
    }
    /* For cpus-used, which on whole CPUs would count idle time as use. */
    return triggers_any(&scope->triggers) || scope->has_markers || scope_picks_programs(scope) ||
           (scope->target == TARGET_CPUS && !scope->cgroups) ||
           enter_default(roll, "duration_time", error);
}

static bool enter_details(struct roll_call *roll, struct error *error)
{
    struct strings names = selection_details(&roll->job->selection);
    size_t left_out = roll->left_out.count;
    for (size_t i = 0; i < names.count; i++)
        if (!measures_labelled(&roll->source->measures, names.items[i]) &&
            !enter_default(roll, names.items[i], error))
            return false;
    if (names.count > 0 && roll->left_out.count == left_out + names.count) {
        roll->left_out.count = left_out;
        strings_add(roll->source->arena, &roll->left_out, "the cache events");
    }
    return true;
}

static void explain_choices(const struct roll_call *roll)
{
    struct source *source = roll->source;
    const struct strings *left_out = &roll->left_out;
    const struct strings *approximated = &roll->approximated;
    if (left_out->count > 0)
        notes_add(source->notes, "left out %s: %s", strings_join(source->arena, *left_out, ", "),
                  roll->left_out_reason);
    if (roll->spared.count > 0)
        notes_add(source->notes, "some metrics or thresholds have no value without %s: %s",
                  strings_join(source->arena, roll->spared, ", "), roll->spared_reason);
    if (approximated->count > 0)
        notes_add(source->notes, "took %s from the command's resource usage: %s",
                  strings_join(source->arena, *approximated, ", "), roll->approximated_reason);
}

/* Nothing may point at the events before this, and they never move after it. */
static void reserve_extras(struct source *source, struct roster *roster)
{
    size_t inputs = 0;
    struct event leader;
    for (size_t i = 0; i < source->metrics.count; i++)
        inputs += source->metrics.items[i].inputs.count;
    for (size_t i = 0; i < roster->events.count; i++)
        inputs += event_leader(source->arena, &roster->events.items[i], &leader);
    roster->has_room = inputs > 0 && roster->events.count > 0;
    if (roster->has_room)
        roster->events.items =
            arena_resize(roster->events.items,
                         (roster->events.count + plan_most_extras(roster->events.count, inputs)) *
                             sizeof(struct event));
}

bool roster_make(struct source *source, struct roster *roster, struct error *error)
{
    struct roll_call roll = {.source = source, .job = source->job, .roster = roster};
    const char *calls = scope_has_calls(&source->job->scope) ? CALLS : NULL;
    if (!(selection_is_default(&source->job->selection)
              ? enter_defaults(&roll, error)
              : source_select(source, calls, enter_spec, &roll, error)))
        return false;
    if (roll.left_out.count == COUNT_OF(default_events))
        return error_set(error, "cannot count any of the default events: %s", roll.left_out_reason);
    if (!enter_details(&roll, error))
        return false;
    reserve_extras(source, roster);
    explain_choices(&roll);
    return true;
}

void roster_finish(struct source *source, struct roster *roster)
{
    for (size_t i = roster->named_count; i < roster->events.count;) {
        struct measure measure = measure_of_event(source->arena, &roster->events.items[i]);
        const struct event *original = roster->events.items[i].original;
        if (original)
            measure.extent = source->measures.items[original - roster->events.items]->extent;
        measure.typed = NULL;
        measure.hidden = measure.may_be_missing = true;
        measures_add(source->arena, &source->measures, measure);
        *ARENA_PUSH(source->arena, roster->entries, i) =
            (struct roster_entry){METHOD_COUNTER, QUALITY_EXACT, NULL, -1};
    }
    if (scope_has_calls(&source->job->scope))
        source->calls = measures_add(
            source->arena, &source->measures,
            (struct measure){.label = CALLS, .canonical = CALLS, .steadiness = STEADY_USUALLY});
}

void roster_close(struct roster *roster)
{
    for (size_t i = 0; i < roster->named_count; i++)
        file_close(&roster->entries[i].held_fd);
}
