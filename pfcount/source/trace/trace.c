/* --trace: the counts in a trace of GDB's PowerPC simulator. */
#include <inttypes.h>

#include "base/text.h"
#include "pfcount/source/feed.h"
#include "pfcount/source/offer.h"
#include "pfcount/source/trace/psim.h"

enum {
    PPC750_INSTRUCTIONS = PSIM_EVENT_COUNT,
    PPC750_LOADS_STORES,
    PPC750_FPU_INSTRUCTIONS,
    EVENT_COUNT,
};

static const char *const event_names[EVENT_COUNT] = {
    [PSIM_INSTRUCTIONS] = "instructions",
    [PSIM_BRANCHES] = "branches",
    [PSIM_LOADS] = "loads",
    [PSIM_STORES] = "stores",
    [PSIM_MEMORY_ACCESSES] = "memory-accesses",
    [PSIM_FPU_INSTRUCTIONS] = "fpu-instructions",
    [PSIM_FP_LOADS_STORES] = "fp-loads-stores",
    [PSIM_MULTIPLE_STRING] = "multiple-string",
    [PSIM_CACHE_OPS] = "cache-ops",
    [PPC750_INSTRUCTIONS] = "INSTRUCTIONS_COMPLETED",
    [PPC750_LOADS_STORES] = "LOADS_STORES_COMPLETED",
    [PPC750_FPU_INSTRUCTIONS] = "FPU_INSTR_COMPLETED",
};

struct trace {
    struct feed feed;
    size_t *events; /* For each measure. */
    size_t event_count;
};

/* A comparison with hardware explains its gap by events that -e need not name. */
static void add_hidden_events(struct source *source, const struct offer *offer, struct trace *trace,
                              const size_t *picks)
{
    struct measures *measures = &source->measures;
    trace->events = ARENA_NEW(source->arena, size_t, measures->count + EVENT_COUNT);
    for (size_t i = 0; i < measures->count; i++) {
        trace->events[i] = picks[i];
        measures->items[i]->may_be_missing |= selection_is_default(&source->job->selection);
    }
    for (size_t event = 0; event < EVENT_COUNT; event++) {
        if (measures_labelled(measures, event_names[event]))
            continue;
        struct measure measure = offer_measure(source->arena, offer, event);
        measure.hidden = measure.may_be_missing = true;
        trace->events[measures_add(source->arena, measures, measure)->index] = event;
    }
    trace->event_count = measures->count;
}

static bool trace_open(struct source *source, struct error *error)
{
    static const struct offer offer = {.giver = "a trace",
                                       .names = event_names,
                                       .count = EVENT_COUNT,
                                       .default_count = EVENT_COUNT};
    if (source->model && source->model != &ppc750_model) {
        error_set(error, "a trace gives the events of ppc750, not of %s", source->model->name);
        return error_remedy(error, "leave out --pmu");
    }
    source->model = &ppc750_model;
    const size_t *picks = offer_select(source, &offer, error);
    if (!picks)
        return false;
    struct trace *trace = ARENA_NEW(source->arena, struct trace, 1);
    source->state = trace;
    add_hidden_events(source, &offer, trace, picks);
    return feed_open(&trace->feed, source, error);
}

static uint64_t count_of(const uint64_t *counts, size_t event)
{
    switch (event) {
    case PPC750_INSTRUCTIONS:
        return counts[PSIM_INSTRUCTIONS];
    case PPC750_LOADS_STORES:
        return counts[PSIM_LOADS] + counts[PSIM_STORES];
    case PPC750_FPU_INSTRUCTIONS:
        return counts[PSIM_FPU_INSTRUCTIONS];
    default:
        return counts[event];
    }
}

/* Why the trace cannot give an event, or NULL if it can. */
static const char *missing_lines(const uint64_t *counts, size_t event)
{
    if (event != PSIM_MEMORY_ACCESSES)
        return counts[PSIM_INSTRUCTIONS] == 0 ? "needs a trace made with -t semantics" : NULL;
    bool untraced = counts[event] == 0 && count_of(counts, PPC750_LOADS_STORES) > 0;
    return untraced ? "needs a trace made with -t load-store" : NULL;
}

static void add_reading(struct batch *batch, size_t measure, size_t event, const uint64_t *counts)
{
    struct reading *reading = batch_add(batch, measure);
    if (event == NOT_OFFERED) {
        reading->quality = QUALITY_UNSUPPORTED;
        return;
    }
    reading->reason = missing_lines(counts, event);
    reading->quality = reading->reason ? QUALITY_NOT_COUNTED : QUALITY_SIMULATED;
    reading->count.raw = count_of(counts, event);
}

static bool count_lines(struct feed *feed, struct psim_counts *counts, struct error *error)
{
    size_t length = 0;
    for (const char *line; (line = feed_next(feed, &length, error));)
        psim_count_line(counts, line, length);
    if (feed->reader.failed)
        return false;
    if (counts->events[PSIM_INSTRUCTIONS] > 0 || counts->events[PSIM_MEMORY_ACCESSES] > 0)
        return true;
    error_set(error, "%s has no line of a simulator trace", feed->reader.label);
    return error_remedy(error, "save the output of the simulator, run with -t semantics and "
                               "-t load-store, as it is: uncompressed, and not as UTF-16");
}

static bool trace_run(struct source *source, const struct command *command, struct batch *batch,
                      struct outcome *outcome, struct error *error)
{
    (void)command;
    *outcome = (struct outcome){0};
    struct trace *trace = source->state;
    struct psim_counts counts = {0};
    if (!count_lines(&trace->feed, &counts, error))
        return false;
    if (counts.other_lines > 0)
        notes_add(source->notes, "took %" PRIu64 " line%s of %s for the program's own output",
                  counts.other_lines, text_plural(counts.other_lines), trace->feed.reader.label);
    for (size_t i = 0; i < trace->event_count; i++)
        add_reading(batch, i, trace->events[i], counts.events);
    return true;
}

static void trace_close(struct source *source)
{
    struct trace *trace = source->state;
    if (trace)
        feed_close(&trace->feed);
}

const struct source_ops trace_source = {"trace", CAN_CHOOSE_EVENTS, trace_open, trace_run,
                                        trace_close};
