#include "pfcount/measure/pairing.h"

#include "base/numbering.h"
#include "base/text.h"

/* The measures that share each key, in their order. */
struct chains {
    struct numbering keys;
    size_t *firsts; /* For each key. */
    size_t *nexts;  /* For each measure; NO_MEASURE at the end. */
};

struct matchmaker {
    const struct measures *theirs;
    bool *is_taken;
    struct chains by_canonical, by_spelling;
};

static const char *canonical_of(const struct measure *measure)
{
    return measure->canonical ? measure->canonical : "";
}

static const char *spelling_key_of(const struct measure *measure)
{
    return measure->spelling.key;
}

static struct chains chain_up(struct arena *arena, const struct measures *measures,
                              const char *(*key_of)(const struct measure *))
{
    struct chains chains = {{.arena = arena},
                            ARENA_NEW(arena, size_t, measures->count),
                            ARENA_NEW(arena, size_t, measures->count)};
    for (size_t i = measures->count; i-- > 0;) {
        size_t known = chains.keys.count;
        size_t key = numbering_add(&chains.keys, key_of_text(key_of(measures->items[i])));
        chains.nexts[i] = key < known ? chains.firsts[key] : NO_MEASURE;
        chains.firsts[key] = i;
    }
    return chains;
}

static bool has_identity_of(const struct measure *a, const struct measure *b)
{
    return a->canonical && b->canonical && a->levels == b->levels &&
           text_equal(a->filter, b->filter);
}

/* A result's levels are only a default, which some events do not follow. */
static bool may_have_levels_of(const struct measure *unrecorded, const struct measure *other)
{
    return !unrecorded->canonical &&
           (unrecorded->levels == other->levels ||
            (other->levels == 0 && unrecorded->spelling.levels == 0) || unrecorded->levels == 0);
}

static bool may_be(const struct measure *a, const struct measure *b)
{
    return (may_have_levels_of(a, b) || may_have_levels_of(b, a)) &&
           text_equal(a->filter, b->filter);
}

bool measures_are_alike(const struct measure *a, const struct measure *b)
{
    return (has_identity_of(a, b) && text_equal(a->canonical, b->canonical)) ||
           (may_be(a, b) && text_equal(a->spelling.key, b->spelling.key));
}

static bool is_any(const struct measure *a, const struct measure *b)
{
    (void)a, (void)b;
    return true;
}

static const struct measure *
first_free(const struct matchmaker *matchmaker, struct chains *chains, const char *key,
           const struct measure *ours, bool (*fits)(const struct measure *, const struct measure *))
{
    size_t number = numbering_find(&chains->keys, key_of_text(key));
    if (number == NO_NUMBER)
        return NULL;
    size_t *first = &chains->firsts[number];
    while (*first != NO_MEASURE && matchmaker->is_taken[*first])
        *first = chains->nexts[*first];
    for (size_t i = *first; i != NO_MEASURE; i = chains->nexts[i]) {
        const struct measure *theirs = matchmaker->theirs->items[i];
        if (!matchmaker->is_taken[i] && measure_is_metric(theirs) == measure_is_metric(ours) &&
            fits(ours, theirs))
            return theirs;
    }
    return NULL;
}

static const struct measure *take_same(struct matchmaker *matchmaker, const struct measure *ours)
{
    const struct measure *same = NULL;
    if (ours->canonical)
        same = first_free(matchmaker, &matchmaker->by_canonical, ours->canonical, ours,
                          has_identity_of);
    if (!same)
        same = first_free(matchmaker, &matchmaker->by_spelling, ours->spelling.key, ours, may_be);
    if (same)
        matchmaker->is_taken[same->index] = true;
    return same;
}

static const struct measure *find_namesake(struct matchmaker *matchmaker,
                                           const struct measure *ours)
{
    const struct measure *namesake =
        first_free(matchmaker, &matchmaker->by_spelling, ours->spelling.key, ours, is_any);
    if (namesake || !ours->canonical)
        return namesake;
    return first_free(matchmaker, &matchmaker->by_canonical, ours->canonical, ours, is_any);
}

struct partner *measures_pair(struct arena *arena, const struct measures *ours,
                              const struct measures *theirs)
{
    struct arena scratch = {0};
    struct matchmaker matchmaker = {theirs, ARENA_NEW(&scratch, bool, theirs->count),
                                    chain_up(&scratch, theirs, canonical_of),
                                    chain_up(&scratch, theirs, spelling_key_of)};
    struct partner *partners = ARENA_NEW(arena, struct partner, ours->count);
    for (size_t i = 0; i < ours->count; i++)
        partners[i].same = take_same(&matchmaker, ours->items[i]);
    for (size_t i = 0; i < ours->count; i++)
        if (!partners[i].same)
            partners[i].namesake = find_namesake(&matchmaker, ours->items[i]);
    arena_release(&scratch);
    return partners;
}

const char *measure_difference(struct arena *arena, const struct measure *measure,
                               const struct measure *namesake)
{
    if (measure->canonical && namesake->canonical &&
        !text_equal(measure->canonical, namesake->canonical))
        return arena_printf(arena, "as %s", measure->canonical);
    if (text_equal(measure->filter, namesake->filter))
        return arena_printf(arena, "at %s", levels_words(measure->levels));
    return measure->filter ? arena_printf(arena, "where %s", measure->filter) : "without a filter";
}
