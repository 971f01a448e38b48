#include "pfcount/report/plan.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/measure/level.h"
#include "pfcount/plan/assign.h"
#include "pfcount/report/escape.h"
#include "pfcount/report/json_scope.h"
#include "pfcount/source/live/live.h"

enum {
    PLAN_VERSION = 1
};

/* An event in a set. */
struct set_member {
    const struct event *event;
    const struct plan_group *group;
    size_t group_number;
    int counter;
};

struct set_members {
    struct set_member *items;
    size_t count;
};

static struct set_members members_of_set(struct arena *arena, const struct plan *plan, size_t set)
{
    struct set_members members = {0};
    struct event_refs events = {0};
    for (size_t i = 0; i < plan->group_count; i++) {
        const struct plan_group *group = &plan->groups[i];
        for (size_t j = 0; group_is_in_set(group, set) && j < group->members.count; j++) {
            *ARENA_PUSH(arena, members.items, members.count) =
                (struct set_member){group->members.items[j], group, i + 1, NO_COUNTER};
            event_refs_add(arena, &events, group->members.items[j]);
        }
    }
    int *counters = ARENA_NEW(arena, int, events.count);
    struct error unused;
    if (assign_counters(events.items, events.count, counters, &unused))
        for (size_t i = 0; i < members.count; i++)
            members.items[i].counter = counters[i];
    return members;
}

static const char *box_list(struct arena *arena, const struct set_member *member)
{
    struct strings boxes = {0};
    for (size_t box = 0; box < member->event->encoding_count; box++)
        if (group_uses_box(member->group, box))
            strings_printf(arena, &boxes, "%zu", box);
    return strings_join(arena, boxes, " ");
}

static bool shares_by(const struct plan *plan, enum sharing sharing)
{
    for (size_t i = 0; i < plan->group_count; i++)
        if (plan->groups[i].sharing == sharing)
            return true;
    return false;
}

static void print_summary(struct arena *arena, const struct live *live, FILE *out)
{
    const struct plan *plan = &live->plan;
    fprintf(out, "Plan: %zu set%s, %zu run%s\n", plan->set_count, text_plural(plan->set_count),
            live_run_count(live), text_plural(live_run_count(live)));
    if (live->function_sets > 1)
        fprintf(out, "Split by functions: %zu sets of them, each with its own runs\n",
                live->function_sets);
    for (size_t i = 0; i < plan->collisions.count; i++)
        fprintf(out, "Collision: %s\n", escape_plain(arena, plan->collisions.items[i]));
    if (shares_by(plan, SHARING_KERNEL))
        fputs("Split by time: the kernel multiplexes, and the counts are scaled\n", out);
    if (plan->turn_count > 1)
        fprintf(out, "Split by time: turns last %g ms, and the counts are scaled\n",
                (double)plan->turn_length / (double)NS_PER_MS);
    if (shares_by(plan, SHARING_BOXES))
        fputs("Split by boxes: each has its share, and the counts are extrapolated\n", out);
    if (plan->run_count > 1)
        fprintf(out, "Split by runs: the counts are exact, and every run counts %s\n",
                plan->witness ? escape_plain(arena, plan->witness->name) : "page-faults");
}

static void print_member(struct arena *arena, const struct set_member *member, size_t width,
                         FILE *out)
{
    const struct event *event = member->event;
    const struct encoding *encoding = &event->encodings[0];
    fprintf(out, "  %-*s  group %zu", (int)width, escape_plain(arena, event->name),
            member->group_number);
    if (member->counter != NO_COUNTER)
        fprintf(out, ", counter %d", member->counter);
    if (event->kind == EVENT_UNCORE)
        fprintf(out, ", boxes [ %s ] of %zu", box_list(arena, member), event->encoding_count);
    if (event->kind == EVENT_BREAKPOINT && !event->symbol)
        fprintf(out, ", address=0x%" PRIx64, encoding->config1);
    else if (event->kind != EVENT_BREAKPOINT)
        fprintf(out, ", config=0x%" PRIx64, encoding->config);
    if (event->kind != EVENT_BREAKPOINT && encoding->config1)
        fprintf(out, " config1=0x%" PRIx64, encoding->config1);
    fputc('\n', out);
}

static const char *fate_of(const struct roster_entry *entry)
{
    return entry->method == METHOD_USAGE ? "needs no counter" : quality_names[entry->quality];
}

static struct strings axes_of_rows(struct arena *arena, const struct job *job)
{
    struct strings names = {0};
    if (job->cases.count > 1)
        strings_add(arena, &names, axes[AXIS_CASE].name);
    if (job->scope.cgroups && !job->aggregates)
        strings_add(arena, &names, axes[AXIS_CGROUP].name);
    if (job->scope.target == TARGET_CPUS && job->rows.kept & AXIS_BIT(AXIS_CPU))
        strings_add(arena, &names,
                    job->rows.level ? level_name(job->rows.level) : axes[AXIS_CPU].name);
    if (job->by_task)
        strings_add(arena, &names, job->rows.by_program ? "program" : axes[AXIS_TASK].name);
    if (job->scope.has_markers || job->scope.is_controlled)
        strings_add(arena, &names, axes[AXIS_REGION].name);
    if (triggers_name_rows(&job->scope.triggers))
        strings_add(arena, &names, axes[AXIS_CALL].name);
    if (job->interval)
        strings_add(arena, &names, axes[AXIS_INTERVAL].name);
    return names;
}

static void print_job(struct arena *arena, const struct job *job, FILE *out)
{
    struct strings parts = {0};
    struct strings row_axes = axes_of_rows(arena, job);
    strings_add(arena, &parts, scope_full_words(arena, &job->scope));
    if (job->schedule.warmup > 0)
        strings_printf(arena, &parts, "%u warm-up%s", job->schedule.warmup,
                       text_plural(job->schedule.warmup));
    if (job->schedule.budget)
        strings_printf(arena, &parts, "the mean of enough runs, in at most %g s",
                       (double)job->schedule.budget / NS_PER_SECOND);
    else if (job->schedule.repeat > 1)
        strings_printf(arena, &parts, "the mean of %u", job->schedule.repeat);
    if (row_axes.count > 0)
        strings_printf(arena, &parts, "rows by %s", strings_join(arena, row_axes, " and "));
    if (job->baseline)
        strings_printf(arena, &parts, "against %s", job->baseline);
    fprintf(out, "Job: %s\n", escape_plain(arena, strings_join(arena, parts, "; ")));
    for (size_t i = 0; i < job->cases.count; i++)
        fprintf(out, "Command: %s\n",
                escape_plain(arena, command_text(arena, &job->cases.items[i])));
}

static void print_sets(struct arena *arena, const struct live *live, FILE *out)
{
    const struct plan *plan = &live->plan;
    const struct roster *roster = &live->roster;
    size_t width = 0;
    for (size_t i = 0; i < roster->events.count; i++)
        width = MAX(width, strlen(roster->events.items[i].name));
    print_summary(arena, live, out);
    for (size_t set = 0; set < plan->set_count; set++) {
        struct set_members members = members_of_set(arena, plan, set);
        fprintf(out, plan->run_count > 1 ? "Set %zu, run %zu:\n" : "Set %zu:\n", set + 1, set + 1);
        for (size_t i = 0; i < members.count; i++)
            print_member(arena, &members.items[i], width, out);
    }
    for (size_t i = 0; i < roster->events.count; i++)
        if (roster->entries[i].method != METHOD_COUNTER)
            fprintf(out, "%s: %s\n", escape_plain(arena, roster->events.items[i].name),
                    fate_of(&roster->entries[i]));
}

void plan_print_text(const struct source *source, FILE *out)
{
    const struct measures *measures = &source->measures;
    if (source->ops == &live_source)
        print_sets(source->arena, live_state(source), out);
    for (size_t i = 0; source->ops != &live_source && i < measures->count; i++)
        if (!measures->items[i]->hidden && !measure_is_metric(measures->items[i]))
            fprintf(out, "%s: %s\n", source->ops->name,
                    escape_plain(source->arena, measures->items[i]->label));
    print_job(source->arena, source->job, out);
}

static void put_member(struct json_writer *json, const struct set_member *member)
{
    static const char *const sharings[] = {
        [SHARING_NONE] = NULL,   [SHARING_KERNEL] = "time", [SHARING_TIMER] = "time",
        [SHARING_RUNS] = "runs", [SHARING_BOXES] = "boxes",
    };
    const struct event *event = member->event;
    json_begin_object(json, NULL, JSON_FLAT);
    json_put_text(json, "event", event->name);
    json_put_number(json, "group", (long double)member->group_number);
    json_put_number(json, "counter",
                    member->counter == NO_COUNTER ? NAN : (long double)member->counter);
    json_put_text(json, "split", sharings[member->group->sharing]);
    if (event->kind == EVENT_UNCORE) {
        json_begin_list(json, "boxes", JSON_FLAT);
        for (size_t box = 0; box < event->encoding_count; box++)
            if (group_uses_box(member->group, box))
                json_put_number(json, NULL, (long double)box);
        json_end(json);
    } else {
        json_put_null(json, "boxes");
    }
    json_put_hex(json, "config", event->encodings[0].config);
    json_put_hex(json, "config1", event->encodings[0].config1);
    json_end(json);
}

static void put_sets(struct json_writer *json, struct arena *arena, const struct plan *plan)
{
    json_begin_list(json, "sets", JSON_FLAT);
    for (size_t set = 0; set < plan->set_count; set++) {
        struct set_members members = members_of_set(arena, plan, set);
        json_begin_object(json, NULL, JSON_FLAT);
        json_begin_list(json, "events", JSON_TALL);
        for (size_t i = 0; i < members.count; i++)
            put_member(json, &members.items[i]);
        json_end(json);
        json_end(json);
    }
    json_end(json);
}

static void put_job(struct json_writer *json, struct arena *arena, const struct job *job)
{
    json_begin_object(json, "job", JSON_TALL);
    json_put_scope(json, &job->scope);
    json_begin_list(json, "commands", JSON_FLAT);
    for (size_t i = 0; i < job->cases.count; i++)
        json_put_text(json, NULL, command_text(arena, &job->cases.items[i]));
    json_end(json);
    json_put_number(json, "warmup", job->schedule.warmup);
    json_put_number(json, "repeat", job->schedule.budget ? NAN : (long double)job->schedule.repeat);
    struct strings row_axes = axes_of_rows(arena, job);
    json_put_texts(json, "rows_by", row_axes.items, row_axes.count, JSON_FLAT);
    json_put_text(json, "baseline", job->baseline);
    json_end(json);
}

void plan_print_json(const struct source *source, FILE *out)
{
    const struct plan *plan = &live_state(source)->plan;
    const struct roster *roster = &live_state(source)->roster;
    struct json_writer json = {.out = out};
    json_begin_object(&json, NULL, JSON_TALL);
    json_put_number(&json, "version", PLAN_VERSION);
    json_put_number(&json, "runs", (long double)live_run_count(live_state(source)));
    put_sets(&json, source->arena, plan);
    struct notes others = {.arena = source->arena};
    for (size_t i = 0; i < roster->events.count; i++)
        if (roster->entries[i].method != METHOD_COUNTER)
            notes_add(&others, "%s", roster->events.items[i].name);
    json_put_texts(&json, "without_counter", others.items, others.count, JSON_FLAT);
    json_put_texts(&json, "collisions", plan->collisions.items, plan->collisions.count, JSON_FLAT);
    put_job(&json, source->arena, source->job);
    json_put_texts(&json, "notes", source->notes->items, source->notes->count, JSON_FLAT);
    json_end(&json);
}
