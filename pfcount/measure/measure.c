#include "pfcount/measure/measure.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "libevents/event.h"

const char *const steadiness_names[] = {
    [STEADY_NOT] = "no",
    [STEADY_ROUGHLY] = "roughly",
    [STEADY_USUALLY] = "usually",
    [STEADY_ALWAYS] = "always",
};

const char *const extent_names[] = {
    [EXTENT_CPU] = "cpu", [EXTENT_CORE] = "core",     [EXTENT_CACHE] = "cache",
    [EXTENT_DIE] = "die", [EXTENT_SOCKET] = "socket",
};

struct measure *measures_add(struct arena *arena, struct measures *measures, struct measure measure)
{
    struct measure *added = ARENA_NEW(arena, struct measure, 1);
    *added = measure;
    added->index = measures->count;
    added->spelling = spelling_of(arena, measure.label);
    if (measure_is(added, "max-rss") || measure_is(added, "duration_time"))
        added->fold = FOLD_MAX;
    return *ARENA_PUSH(arena, measures->items, measures->count) = added;
}

static bool is_filtered_unlabelled(const struct measure *measure)
{
    return measure->filter && !measure->typed;
}

const char *measure_title(struct arena *arena, const struct measure *measure)
{
    return is_filtered_unlabelled(measure)
               ? arena_printf(arena, "%s where %s", measure->label, measure->filter)
               : measure->label;
}

bool measure_accumulates(const struct measure *measure)
{
    return !measure->is_gauge && !measure_is_metric(measure) && !measure_is(measure, "max-rss");
}

bool measure_is_metric(const struct measure *measure)
{
    return measure->fold == FOLD_RECOMPUTE;
}

bool measure_is(const struct measure *measure, const char *canonical)
{
    const char *name = measure->canonical ? measure->canonical : measure->spelling.key;
    return !measure_is_metric(measure) && strcmp(name, canonical) == 0;
}

bool measure_is_wall_time(const struct measure *measure)
{
    return measure->hidden && measure_is(measure, "duration_time");
}

bool measure_is_worth_showing(const struct measure *measure)
{
    return !measure->hidden || measure_is_wall_time(measure);
}

bool measure_is_time(const struct measure *measure)
{
    return measure->unit && strcmp(measure->unit, "ns") == 0;
}

static bool is_spelt(const struct measure *measure, const struct spelling *name)
{
    return spellings_match(&measure->spelling, name);
}

/* page-faults means page-faults:u, and page-faults:k means the one that -k gave. */
static bool is_meant(const struct measure *measure, const struct spelling *name)
{
    const char *generic = generic_event_name(name->name);
    bool is_named =
        strcmp(measure->spelling.key, name->key) == 0 || (generic && measure_is(measure, generic));
    if (measure->levels == 0)
        return is_named && measure->canonical;
    return is_named && measure->levels == (name->levels ? name->levels : LEVEL_USER);
}

bool measure_answers_to(const struct measure *measure, const struct spelling *name)
{
    return is_spelt(measure, name) || is_meant(measure, name);
}

static bool is_typed(const struct measure *measure, const char *name)
{
    return strcmp(measure->label, name) == 0 || (measure->typed && text_same(measure->typed, name));
}

static const struct measure *find_event(const struct measures *measures, const char *name,
                                        bool (*fits)(const struct measure *,
                                                     const struct spelling *))
{
    struct arena scratch = {0};
    struct spelling spelling = spelling_of(&scratch, name);
    const struct measure *found = NULL;
    for (size_t i = 0; i < measures->count; i++) {
        const struct measure *measure = measures->items[i];
        /* In a formula, a tracepoint's own name means all of it. */
        if (measure_is_metric(measure) ||
            (measure->filter && !(measure->typed && text_equal(measure->label, name))))
            continue;
        if (is_typed(measure, name)) {
            found = measure;
            break;
        }
        if (!found && fits(measure, &spelling))
            found = measure;
    }
    arena_release(&scratch);
    return found;
}

const struct measure *measures_labelled(const struct measures *measures, const char *name)
{
    return find_event(measures, name, is_spelt);
}

const struct measure *measures_input(const struct measures *measures, const char *name)
{
    const struct measure *labelled = measures_labelled(measures, name);
    return labelled ? labelled : find_event(measures, name, is_meant);
}

bool measures_supply(const struct measures *measures, const struct metric *metric)
{
    for (size_t i = 0; i < metric->inputs.count; i++)
        if (!measures_input(measures, metric->inputs.items[i]))
            return false;
    return true;
}

const char *measure_bind(struct arena *arena, const struct measures *measures,
                         struct measure *measure, const struct metric *metric)
{
    const char *lacking = NULL;
    measure->metric = metric;
    measure->inputs = ARENA_NEW(arena, size_t, metric->inputs.count);
    measure->steadiness = STEADY_ALWAYS;
    for (size_t i = 0; i < metric->inputs.count; i++) {
        const struct measure *input = measures_input(measures, metric->inputs.items[i]);
        measure->inputs[i] = input ? input->index : NO_MEASURE;
        measure->steadiness = MIN(measure->steadiness, input ? input->steadiness : STEADY_NOT);
        if (!input && !lacking)
            lacking = metric->inputs.items[i];
    }
    struct measure threshold = {0};
    if (metric->threshold)
        measure_bind(arena, measures, &threshold, metric->threshold);
    measure->threshold_inputs = threshold.inputs;
    return lacking;
}

void measures_bind_all(struct arena *arena, const struct measures *measures)
{
    for (size_t i = 0; i < measures->count; i++)
        if (measures->items[i]->metric)
            measure_bind(arena, measures, measures->items[i], measures->items[i]->metric);
}

struct measure measure_of_metric(struct arena *arena, const struct metric *metric)
{
    return (struct measure){
        .label = metric->name,
        .canonical = text_lower(arena, metric->name),
        .unit = metric->unit,
        .fold = FOLD_RECOMPUTE,
        .may_be_missing = true,
        .metric = metric,
    };
}

static bool has_word_beginning(const char *name, const char *beginning)
{
    for (const char *at = name; (at = strcasestr(at, beginning)); at++)
        if (at == name || !isalpha((unsigned char)at[-1]))
            return true;
    return false;
}

enum steadiness steadiness_of_name(const char *name)
{
    static const char *const of_the_machine[] = {"mis", "cycle", "cyc_", "stall", "spec", "cache"};
    for (size_t i = 0; i < COUNT_OF(of_the_machine); i++)
        if (strcasestr(name, of_the_machine[i]))
            return STEADY_NOT;
    bool is_of_the_program = has_word_beginning(name, "inst") || has_word_beginning(name, "branch");
    return is_of_the_program ? STEADY_USUALLY : STEADY_NOT;
}

const char *levels_words(unsigned levels)
{
    static const char *const words[] = {
        [0] = "any level",
        [LEVEL_USER] = "user level",
        [LEVEL_KERNEL] = "kernel level",
        [LEVEL_USER | LEVEL_KERNEL] = "user and kernel level",
        [LEVEL_HYPERVISOR] = "hypervisor level",
        [LEVEL_USER | LEVEL_HYPERVISOR] = "user and hypervisor level",
        [LEVEL_KERNEL | LEVEL_HYPERVISOR] = "kernel and hypervisor level",
        [LEVEL_ALL] = "every level",
    };
    return words[levels & LEVEL_ALL];
}
