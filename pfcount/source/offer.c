#include "pfcount/source/offer.h"

#include <string.h>
#include <sys/param.h>

#include "base/text.h"
#include "libevents/event.h"

enum {
    MAX_NAMES_LISTED = 24
};

static size_t find_spelling(const struct offer *offer, const char *name)
{
    for (size_t i = 0; i < offer->count; i++)
        if (text_same(name, offer->names[i]))
            return i;
    for (size_t i = 0; i < offer->count; i++)
        if (metric_input_matches(name, offer->names[i]))
            return i;
    return NOT_OFFERED;
}

/* Under a model, `cycles` and `power7::PM_CYC` both name its PM_CYC. */
static size_t find(const struct offer *offer, const struct cpu_model *model, const char *name)
{
    size_t index = find_spelling(offer, name);
    if (index != NOT_OFFERED || !model)
        return index;
    if (text_begins(name, model->name) && text_begins(name + strlen(model->name), "::"))
        return find_spelling(offer, name + strlen(model->name) + 2);
    const char *generic = generic_event_name(name);
    const char *meaning = generic ? cpu_model_meaning(model, generic) : NULL;
    return meaning ? find_spelling(offer, meaning) : NOT_OFFERED;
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

static unsigned levels_around(struct arena *arena, const struct event_spec *spec)
{
    unsigned levels = 0;
    if (spec->group_modifiers)
        event_name_without_levels(arena, arena_printf(arena, "group:%s", spec->group_modifiers),
                                  &levels);
    return levels ? levels : spec->levels;
}

static bool pick(const struct source *source, const struct offer *offer,
                 const struct event_spec *spec, size_t *index, struct error *error)
{
    const char *name = spec->name;
    unsigned levels = 0;
    *index = find(offer, source->model, name);
    if (*index == NOT_OFFERED) {
        name = event_name_without_levels(source->arena, name, &levels);
        *index = find(offer, source->model, name);
    }
    levels = levels ? levels : levels_around(source->arena, spec);
    if (!check_levels(offer, spec->name, levels, error)) {
        *index = NOT_OFFERED;
        return false;
    }
    return *index != NOT_OFFERED || explain_absence(source->arena, offer, name, error);
}

static struct quantity *add_quantity(struct source *source, const char *name)
{
    struct quantity *quantity =
        ARENA_PUSH(source->arena, source->quantities.items, source->quantities.count);
    quantity->name = name;
    return quantity;
}

static size_t *select_defaults(struct source *source, const struct offer *offer,
                               struct error *error)
{
    if (!check_levels(offer, "the default events", source->request->levels, error))
        return NULL;
    size_t *picks = ARENA_NEW(source->arena, size_t, offer->default_count);
    for (size_t i = 0; i < offer->default_count; i++) {
        add_quantity(source, offer->names[i]);
        picks[i] = i;
    }
    return picks;
}

size_t *offer_select(struct source *source, const struct offer *offer, struct error *error)
{
    const struct event_specs *specs = &source->selection->specs;
    if (specs->count == 0)
        return select_defaults(source, offer, error);
    size_t *picks = ARENA_NEW(source->arena, size_t, specs->count);
    for (size_t i = 0; i < specs->count; i++) {
        struct quantity *quantity = add_quantity(source, specs->items[i].name);
        if (pick(source, offer, &specs->items[i], &picks[i], error))
            continue;
        if (!source->request->skip_missing && !specs->items[i].optional)
            return NULL;
        quantity->may_be_missing = true;
        notes_add(source->notes, "%s", error_text(source->arena, error));
    }
    return picks;
}
