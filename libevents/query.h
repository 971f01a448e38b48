/* One name on its way to becoming an event: what every provider is given. */
#pragma once

#include "base/strings.h"
#include "libevents/event.h"
#include "libevents/modifiers.h"

struct query {
    struct arena *arena;
    const struct event_spec *spec;
    const struct cpu_model *model; /* That of --pmu, or NULL. */
    const char *name;              /* Without the modifiers below. */
    struct modifiers modifiers;    /* The name's own and its group's. */
    const char *label;             /* Of name=LABEL, or NULL. */
    struct events *events;
    struct error *error;
};

struct query query_make(struct arena *arena, const struct event_spec *spec,
                        const struct cpu_model *model, struct events *events, struct error *error);

/* The levels asked for, or else user level. 0 if the modifiers switch them all off. */
unsigned query_levels(const struct query *query);

/* Appends an event with one encoding. The pointer lasts until the next is appended. */
struct event *query_add(const struct query *query, enum event_kind kind, const char *canonical,
                        struct encoding encoding);

/* For an event that happens in the kernel, and so would read 0 at the usual level. */
void event_set_kernel_only(struct event *event);

/* For an event whose PMU cannot tell levels apart. */
enum resolution query_set_unfiltered(const struct query *query, struct event *event);

/* Says so if the event is counted on only some kinds of core. */
void event_note_cores(struct event *event);

/* The failure of an uncore event whose boxes the kernel does not show. */
enum resolution query_lacks_boxes(const struct query *query, const char *device);

/* The failure of a name that several PMUs have. Each spelling picks one. */
enum resolution query_is_ambiguous(const struct query *query, struct strings spellings);

/* Sets the cause of a failure, and gives `resolution`. */
enum resolution query_fail(const struct query *query, enum resolution resolution,
                           const char *format, ...) PRINTF_LIKE(3, 4);

/* The remedy for a misspelt word: the nearest of `names`, or else all of them. */
void remedy_choose(struct arena *arena, struct error *error, const char *typed,
                   const char *const *names, size_t count);
