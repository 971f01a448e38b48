#include "pfcount/source/valgrind/events.h"

#include <linux/hw_breakpoint.h>

#include "libevents/breakpoint.h"
#include "pfcount/source/offer.h"

static const struct simulated_event {
    const char *name;
    unsigned costs; /* Those that it is the sum of. */
} events[] = {
    {"instructions", COST(IR)},
    {"branches", COST(BC) | COST(BI)},
    {"branch-misses", COST(BCM) | COST(BIM)},
    {"cache-references", COST(I1MR) | COST(D1MR) | COST(D1MW)},
    {"cache-misses", COST(ILMR) | COST(DLMR) | COST(DLMW)},
    {"L1-dcache-loads", COST(DR)},
    {"L1-dcache-load-misses", COST(D1MR)},
    {"L1-dcache-stores", COST(DW)},
    {"L1-dcache-store-misses", COST(D1MW)},
    {"L1-icache-loads", COST(IR)},
    {"L1-icache-load-misses", COST(I1MR)},
    {"LLC-loads", COST(D1MR)},
    {"LLC-load-misses", COST(DLMR)},
    {"LLC-stores", COST(D1MW)},
    {"LLC-store-misses", COST(DLMW)},
    {"branch-loads", COST(BC) | COST(BI)},
    {"branch-load-misses", COST(BCM) | COST(BIM)},
    {"loads", COST(DR)},
    {"stores", COST(DW)},
};

enum {
    DEFAULT_EVENT_COUNT = 3
};

struct repertoire {
    struct arena *arena;
    struct strings names;
    unsigned *costs; /* For each. */
    struct events hits;
};

static void explain_absence(const char *name, struct error *error)
{
    struct arena scratch = {0};
    struct events found = {0};
    struct error unused;
    if (generic_event_name(name) &&
        event_resolve(&scratch, &(struct event_spec){.name = name}, NULL, &found, &unused) ==
            RESOLVED &&
        (found.items[0].kind == EVENT_SOFTWARE || found.items[0].kind == EVENT_TOOL)) {
        error_set(error, "%s would measure Valgrind, not the command", name);
        error_remedy(error, "count it in a run without --simulate");
    }
    if (breakpoint_claims(name))
        error_remedy(error, "of the breakpoints it has only mem:SYMBOL:x");
    arena_release(&scratch);
}

static void add_event(struct repertoire *repertoire, const char *name, unsigned costs)
{
    size_t count = repertoire->names.count;
    *ARENA_PUSH(repertoire->arena, repertoire->costs, count) = costs;
    strings_add(repertoire->arena, &repertoire->names, name);
}

static bool add_if_hit(struct repertoire *repertoire, const struct event_spec *spec,
                       struct error *error)
{
    struct events found = {0};
    if (!breakpoint_claims(spec->name) ||
        event_resolve(repertoire->arena, spec, NULL, &found, error) != RESOLVED ||
        !found.items->symbol || found.items->encodings->breakpoint_type != HW_BREAKPOINT_X)
        return true;
    for (size_t i = 0; i < repertoire->hits.count; i++)
        if (text_equal(repertoire->hits.items[i].symbol, found.items->symbol))
            return true;
    if (repertoire->hits.count == COST_COUNT - COST_FIRST_HIT) {
        error_set(error, "the simulation counts at most %zu symbols", repertoire->hits.count);
        return error_remedy(error, "count the others in another call");
    }
    add_event(repertoire, spelling_of(repertoire->arena, spec->name).name,
              1U << (COST_FIRST_HIT + repertoire->hits.count));
    *ARENA_PUSH(repertoire->arena, repertoire->hits.items, repertoire->hits.count) = *found.items;
    return true;
}

static bool add_hits(struct repertoire *repertoire, const struct selection *selection,
                     struct error *error)
{
    for (size_t i = 0; i < selection->events.count; i++)
        if (!add_if_hit(repertoire, &selection->events.items[i], error))
            return false;
    for (size_t i = 0; i < selection->metrics.count; i++) {
        const struct strings *inputs = &selection->metrics.items[i].inputs;
        for (size_t j = 0; j < inputs->count; j++) {
            struct event_spec *spec = ARENA_NEW(repertoire->arena, struct event_spec, 1);
            spec->name = inputs->items[j];
            if (!add_if_hit(repertoire, spec, error))
                return false;
        }
    }
    return true;
}

bool events_select(struct source *source, struct simulation *simulation, struct error *error)
{
    const struct scope *scope = &source->job->scope;
    struct repertoire repertoire = {.arena = source->arena};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        add_event(&repertoire, events[i].name, events[i].costs);
    if (scope_has_calls(scope))
        add_event(&repertoire, CALLS, COST(CALLS));
    if (!add_hits(&repertoire, &source->job->selection, error))
        return false;
    struct offer offer = {
        "the simulation", repertoire.names.items, repertoire.names.count, DEFAULT_EVENT_COUNT,
        LEVEL_USER,       explain_absence};
    const size_t *picks = offer_select(source, &offer, error);
    if (!picks)
        return false;
    struct measures *measures = &source->measures;
    simulation->costs_of = ARENA_NEW(source->arena, unsigned, measures->count + 1);
    for (size_t i = 0; i < measures->count; i++) {
        simulation->costs_of[i] = picks[i] == NOT_OFFERED ? 0 : repertoire.costs[picks[i]];
        simulation->costs |= simulation->costs_of[i];
        for (size_t hit = 0; hit < repertoire.hits.count; hit++)
            if (simulation->costs_of[i] == 1U << (COST_FIRST_HIT + hit))
                measures->items[i]->canonical = repertoire.hits.items[hit].canonical;
    }
    if (scope_has_calls(scope) && !(simulation->costs & COST(CALLS))) {
        simulation->costs |= simulation->costs_of[measures->count] = COST(CALLS);
        measures_add(source->arena, measures,
                     offer_measure(source->arena, &offer, COUNT_OF(events)));
    }
    simulation->event_count = measures->count;
    for (size_t i = 0; i < measures->count; i++)
        if (simulation->costs_of[i] == COST(CALLS))
            source->calls = measures->items[i];
    simulation->landmarks =
        landmarks_make(source->arena, &scope->triggers, &repertoire.hits, source->notes);
    simulation->landmarks.are_simulated = true;
    return true;
}
