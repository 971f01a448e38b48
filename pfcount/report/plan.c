#include "pfcount/report/plan.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "pfcount/plan/assign.h"
#include "pfcount/report/escape.h"

/* An event in a set. */
struct seat {
    const struct event *event;
    const struct plan_group *group;
    size_t group_number;
    int counter;
};

struct seats {
    struct seat *items;
    size_t count;
};

static struct seats seats_of_set(struct arena *arena, const struct plan *plan, size_t set)
{
    struct seats seats = {0};
    struct event_refs events = {0};
    for (size_t i = 0; i < plan->group_count; i++) {
        const struct plan_group *group = &plan->groups[i];
        for (size_t j = 0; group_is_in_set(group, set) && j < group->members.count; j++) {
            *ARENA_PUSH(arena, seats.items, seats.count) =
                (struct seat){group->members.items[j], group, i + 1, NO_COUNTER};
            event_refs_add(arena, &events, group->members.items[j]);
        }
    }
    int *counters = ARENA_NEW(arena, int, events.count);
    struct error unused;
    if (assign_counters(events.items, events.count, counters, &unused))
        for (size_t i = 0; i < seats.count; i++)
            seats.items[i].counter = counters[i];
    return seats;
}

static const char *box_list(struct arena *arena, const struct seat *seat, const char *separator)
{
    const char **boxes = NULL;
    size_t count = 0;
    for (size_t box = 0; box < seat->event->encoding_count; box++)
        if (group_uses_box(seat->group, box))
            *ARENA_PUSH(arena, boxes, count) = arena_printf(arena, "%zu", box);
    return text_join(arena, boxes, count, separator);
}

static bool shares_by(const struct plan *plan, enum sharing sharing)
{
    for (size_t i = 0; i < plan->group_count; i++)
        if (plan->groups[i].sharing == sharing)
            return true;
    return false;
}

static void print_summary(struct arena *arena, const struct plan *plan, FILE *out)
{
    fprintf(out, "Plan: %zu set%s, %zu run%s\n", plan->set_count, text_plural(plan->set_count),
            plan->run_count, text_plural(plan->run_count));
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

static void print_seat(struct arena *arena, const struct seat *seat, size_t width, FILE *out)
{
    const struct event *event = seat->event;
    const struct encoding *encoding = &event->encodings[0];
    fprintf(out, "  %-*s  group %zu", (int)width, escape_plain(arena, event->name),
            seat->group_number);
    if (seat->counter != NO_COUNTER)
        fprintf(out, ", counter %d", seat->counter);
    if (event->kind == EVENT_UNCORE)
        fprintf(out, ", boxes [ %s ] of %zu", box_list(arena, seat, " "), event->encoding_count);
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
    return entry->method == METHOD_USAGE ? "needs no counter" : quality_name(entry->quality);
}

void plan_print_text(struct arena *arena, const struct plan *plan, const struct roster *roster,
                     FILE *out)
{
    size_t width = 0;
    for (size_t i = 0; i < roster->events.count; i++)
        width = MAX(width, strlen(roster->events.items[i].name));
    print_summary(arena, plan, out);
    for (size_t set = 0; set < plan->set_count; set++) {
        struct seats seats = seats_of_set(arena, plan, set);
        fprintf(out, plan->run_count > 1 ? "Set %zu, run %zu:\n" : "Set %zu:\n", set + 1, set + 1);
        for (size_t i = 0; i < seats.count; i++)
            print_seat(arena, &seats.items[i], width, out);
    }
    for (size_t i = 0; i < roster->events.count; i++)
        if (roster->entries[i].method != METHOD_COUNTER)
            fprintf(out, "%s: %s\n", escape_plain(arena, roster->events.items[i].name),
                    fate_of(&roster->entries[i]));
}

static void print_json_seat(struct arena *arena, const struct seat *seat, FILE *out)
{
    static const char *const sharings[] = {
        [SHARING_NONE] = "null",     [SHARING_KERNEL] = "\"time\"", [SHARING_TIMER] = "\"time\"",
        [SHARING_RUNS] = "\"runs\"", [SHARING_BOXES] = "\"boxes\"",
    };
    const struct event *event = seat->event;
    fputs("{\"event\": ", out);
    escape_json(out, event->name);
    fprintf(out,
            ", \"group\": %zu, \"counter\": %s, \"split\": %s, \"boxes\": %s, "
            "\"config\": \"0x%" PRIx64 "\", \"config1\": \"0x%" PRIx64 "\"}",
            seat->group_number,
            seat->counter == NO_COUNTER ? "null" : arena_printf(arena, "%d", seat->counter),
            sharings[seat->group->sharing],
            event->kind == EVENT_UNCORE ? arena_printf(arena, "[%s]", box_list(arena, seat, ", "))
                                        : "null",
            event->encodings[0].config, event->encodings[0].config1);
}

static void print_json_strings(const char *key, const struct notes *notes, FILE *out)
{
    fprintf(out, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < notes->count; i++) {
        fputs(i > 0 ? ", " : "", out);
        escape_json(out, notes->items[i]);
    }
    fputc(']', out);
}

void plan_print_json(struct arena *arena, const struct plan *plan, const struct roster *roster,
                     const struct notes *notes, FILE *out)
{
    fprintf(out, "{\n  \"version\": 1,\n  \"runs\": %zu,\n  \"sets\": [", plan->run_count);
    for (size_t set = 0; set < plan->set_count; set++) {
        struct seats seats = seats_of_set(arena, plan, set);
        fputs(set > 0 ? ", {\"events\": [" : "{\"events\": [", out);
        for (size_t i = 0; i < seats.count; i++) {
            fputs(i > 0 ? ",\n    " : "\n    ", out);
            print_json_seat(arena, &seats.items[i], out);
        }
        fputs("\n  ]}", out);
    }
    fputc(']', out);
    struct notes others = {.arena = arena};
    for (size_t i = 0; i < roster->events.count; i++)
        if (roster->entries[i].method != METHOD_COUNTER)
            notes_add(&others, "%s", roster->events.items[i].name);
    print_json_strings("without_counter", &others, out);
    print_json_strings("collisions", &plan->collisions, out);
    print_json_strings("notes", notes, out);
    fputs("\n}\n", out);
}
