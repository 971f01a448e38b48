#include "pfcount/source/offer.h"

#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "libevents/event.h"
#include "libevents/modifiers.h"

enum {
    MAX_NAMES_LISTED = 24
};

struct picker {
    struct source *source;
    const struct offer *offer;
    struct spelling *spellings; /* Of the offer's names. */
    const char **codes;         /* Likewise, under a vendor's table. */
    size_t *picks;
    size_t pick_count;
};

static size_t find_spelling(const struct picker *picker, const char *name)
{
    const struct offer *offer = picker->offer;
    for (size_t i = 0; i < offer->count; i++)
        if (text_same(name, offer->names[i]))
            return i;
    struct spelling wanted = spelling_of(picker->source->arena, name);
    for (size_t i = 0; i < offer->count; i++)
        if (spellings_match(&wanted, &picker->spellings[i]))
            return i;
    return NOT_OFFERED;
}

/* The code of a name in the model's vendor's table, or NULL. */
static const char *code_of(const struct source *source, const char *name)
{
    struct event_spec spec = {name, .is_spare = true};
    struct events events = {0};
    struct error unused;
    if (event_resolve(source->arena, &spec, source->model, &events, &unused) != RESOLVED ||
        events.items->levels_asked)
        return NULL;
    return events.items->canonical;
}

/* A log's `slots` is the TOPDOWN.SLOTS of a formula. */
static size_t find_code(const struct picker *picker, const char *name)
{
    const char *code = code_of(picker->source, name);
    for (size_t i = 0; code && i < picker->offer->count; i++)
        if (text_equal(code, picker->codes[i]))
            return i;
    return NOT_OFFERED;
}

/* Under a model, `cycles` and `power7::PM_CYC` both name its PM_CYC. */
static size_t find(const struct picker *picker, const char *name)
{
    const struct cpu_model *model = picker->source->model;
    size_t index = find_spelling(picker, name);
    if (index != NOT_OFFERED || !model)
        return index;
    if (text_begins(name, model->name) && text_begins(name + strlen(model->name), "::"))
        return find_spelling(picker, name + strlen(model->name) + 2);
    if (model->vendor_table)
        return find_code(picker, name);
    const char *generic = generic_event_name(name);
    const char *meaning = generic ? cpu_model_meaning(model, generic) : NULL;
    return meaning ? find_spelling(picker, meaning) : NOT_OFFERED;
}

static bool explain_absence(struct arena *arena, const struct offer *offer, const char *name,
                            struct error *error)
{
    struct nearest nearest = {.typed = name};
    for (size_t i = 0; i < offer->count; i++)
        nearest_offer(&nearest, offer->names[i]);
    error_set(error, "%s has no event %.200s", offer->giver, name);
    if (nearest.best[0] && !generic_event_name(name))
        error_remedy(error, "did you mean %s?", nearest.best);
    else
        error_remedy(error, "it has %s%s",
                     text_join(arena, offer->names, MIN(offer->count, MAX_NAMES_LISTED), ", "),
                     offer->count > MAX_NAMES_LISTED ? " and more" : "");
    if (offer->explain_absence)
        offer->explain_absence(name, error);
    return false;
}

static bool check_levels(const struct offer *offer, const char *subject, unsigned levels,
                         struct error *error)
{
    if (levels == 0 || levels == offer->levels)
        return true;
    error_set(error, "%.200s: %s %s", subject, offer->giver,
              offer->levels ? "counts at user level only" : "cannot tell privilege levels apart");
    return error_remedy(error, "leave out the levels");
}

static unsigned levels_around(const struct event_spec *spec)
{
    struct modifiers modifiers = {0};
    if (spec->group_modifiers)
        modifiers_parse(spec->group_modifiers, &modifiers);
    return modifiers.levels ? modifiers.levels : spec->levels;
}

static size_t pick(const struct picker *picker, const struct event_spec *spec, struct error *error)
{
    struct arena *arena = picker->source->arena;
    struct spelling spelling = {.name = spec->name};
    size_t index = find(picker, spec->name);
    if (index == NOT_OFFERED) {
        spelling = spelling_of(arena, spec->name);
        index = find(picker, spelling.name);
    }
    if (!check_levels(picker->offer, spec->name,
                      spelling.levels ? spelling.levels : levels_around(spec), error))
        return NOT_OFFERED;
    if (index == NOT_OFFERED)
        explain_absence(arena, picker->offer, spelling.name, error);
    return index;
}

struct measure offer_measure(struct arena *arena, const struct offer *offer, size_t index)
{
    const char *name = offer->names[index];
    struct spelling spelling = spelling_of(arena, name);
    const char *generic = generic_event_name(spelling.name);
    return (struct measure){
        .label = name,
        .canonical = generic ? generic : spelling.key,
        .levels = spelling.levels ? spelling.levels : offer->levels,
        .steadiness = STEADY_ALWAYS,
    };
}

static void add_pick(struct picker *picker, size_t index, const char *label, bool is_hidden)
{
    struct source *source = picker->source;
    struct measure measure = index == NOT_OFFERED
                                 ? (struct measure){.may_be_missing = true}
                                 : offer_measure(source->arena, picker->offer, index);
    measure.label = label;
    measure.hidden = is_hidden;
    measures_add(source->arena, &source->measures, measure);
    *ARENA_PUSH(source->arena, picker->picks, picker->pick_count) = index;
}

static bool take_spec(void *context, const struct event_spec *spec, struct error *error)
{
    struct picker *picker = context;
    struct source *source = picker->source;
    size_t index = pick(picker, spec, error);
    if (index == NOT_OFFERED && !source->job->selection.skip_missing && !spec->is_spare)
        return false;
    if (index == NOT_OFFERED && !spec->is_spare)
        notes_add(source->notes, "%s", error_text(source->arena, error));
    add_pick(picker, index, spec->name, spec->is_hidden);
    return true;
}

static bool offers_all(void *context, struct strings inputs)
{
    for (size_t i = 0; i < inputs.count; i++)
        if (find(context, inputs.items[i]) == NOT_OFFERED)
            return false;
    return true;
}

static void add_details(struct picker *picker)
{
    struct source *source = picker->source;
    struct strings names = selection_details(&source->job->selection);
    struct strings offered = {(const char **)picker->offer->names, picker->offer->count};
    struct strings left_out = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (!strings_find(offered, names.items[i]))
            strings_add(source->arena, &left_out, names.items[i]);
        else if (!measures_labelled(&source->measures, names.items[i]))
            add_pick(picker, find_spelling(picker, names.items[i]), names.items[i], false);
    }
    if (left_out.count > 0)
        notes_add(source->notes, "left out %s: %s lacks them",
                  strings_join(source->arena, left_out, ", "), picker->offer->giver);
}

size_t *offer_select(struct source *source, const struct offer *offer, struct error *error)
{
    struct picker picker = {.source = source, .offer = offer};
    if (selection_is_default(&source->job->selection)) {
        if (!check_levels(offer, "the default events", source->job->scope.levels, error))
            return NULL;
        for (size_t i = 0; i < offer->default_count; i++)
            add_pick(&picker, i, offer->names[i], false);
        add_details(&picker);
        return picker.picks;
    }
    picker.spellings = ARENA_NEW(source->arena, struct spelling, offer->count);
    picker.codes = ARENA_NEW(source->arena, const char *, offer->count);
    for (size_t i = 0; i < offer->count; i++) {
        picker.spellings[i] = spelling_of(source->arena, offer->names[i]);
        if (source->model && source->model->vendor_table)
            picker.codes[i] = code_of(source, offer->names[i]);
    }
    source_choose_depth(source, offers_all, &picker);
    if (!source_select(source, NULL, take_spec, &picker, error))
        return NULL;
    add_details(&picker);
    return picker.picks;
}
