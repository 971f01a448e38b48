#include "libevents/match.h"

#include <string.h>

#include "arch/libpfm_errata.h"
#include "base/text.h"
#include "libevents/query.h"

/* libpfm4 writes past an array of 64 if it is given more. */
enum {
    MAX_ATTRIBUTES = 40
};

static void choice_add(struct arena *arena, struct event_choice *choice, const char *attribute)
{
    *ARENA_PUSH(arena, choice->attributes, choice->attribute_count) = attribute;
}

/* A copy that may grow, with `first` before the other attributes unless it is NULL. */
static struct event_choice choice_copy(struct arena *arena, const struct event_choice *choice,
                                       const char *first)
{
    struct event_choice copy = {.name = choice->name};
    if (first)
        choice_add(arena, &copy, first);
    for (size_t i = 0; i < choice->attribute_count; i++)
        choice_add(arena, &copy, choice->attributes[i]);
    return copy;
}

struct event_choice choice_parse(struct arena *arena, const char *text)
{
    char *rest = arena_strdup(arena, text);
    struct event_choice choice = {.name = strsep(&rest, ":.")};
    while (rest)
        choice_add(arena, &choice, strsep(&rest, ":."));
    return choice;
}

static bool find_event(struct arena *arena, const struct table *table, struct event_choice choice,
                       struct match *match)
{
    const char *prefix = table->kind == TABLE_UNCORE ? table->model->libpfm_event_prefix : NULL;
    if (!table->reader->find(arena, table, choice.name, &match->entry) &&
        !(prefix &&
          table->reader->find(arena, table, arena_printf(arena, "%s%s", prefix, choice.name),
                              &match->entry)))
        return false;
    match->choice = choice;
    match->choice.name = match->entry.info.name;
    return true;
}

static bool has_name(const struct unit_mask *masks, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (text_same(masks[i].name, name))
            return true;
    return false;
}

static struct event_info with_masks(struct arena *arena, struct entry entry)
{
    entry.table->reader->load_masks(arena, &entry);
    return entry.info;
}

/* Tries each underscore, from the last, as the end of the event's name. */
static bool find_joined(struct arena *arena, const struct table *table,
                        const struct event_choice *typed, bool any_mask, struct match *match)
{
    struct event_choice choice = *typed;
    char *name = arena_strdup(arena, typed->name);
    choice.name = name;
    for (char *cut; (cut = strrchr(name, '_'));) {
        *cut = '\0';
        if (!find_event(arena, table, choice, match))
            continue;
        const char *mask = typed->name + (cut - name) + 1;
        struct event_info info = with_masks(arena, match->entry);
        match->choice = choice_copy(arena, &match->choice, mask);
        if (any_mask ? info.mask_count > 0 : has_name(info.masks, info.mask_count, mask))
            return true;
    }
    return false;
}

/* Where libpfm4 lacks Intel's name for a fixed counter, it has an older one. */
static bool find_fixed(struct arena *arena, const struct table *table, struct event_choice typed,
                       struct match *match)
{
    const char *older =
        typed.attribute_count > 0 ? libpfm_name_of_fixed(typed.name, typed.attributes[0]) : NULL;
    if (!older)
        return false;
    if (find_event(arena, table, typed, match)) {
        struct event_info info = with_masks(arena, match->entry);
        if (has_name(info.masks, info.mask_count, typed.attributes[0]))
            return false;
    }
    return find_event(arena, table,
                      (struct event_choice){older, typed.attributes + 1, typed.attribute_count - 1},
                      match);
}

/* No table has a name like the others, and a search with many underscores would be slow. */
static bool could_be_name(const char *name)
{
    size_t underscores = 0;
    for (const char *letter = name; *letter; letter++)
        underscores += *letter == '_';
    return *name && underscores <= 24 && !strpbrk(name, ",*?[^$|");
}

struct matches matches_find(struct arena *arena, const struct tables *tables, const char *text)
{
    struct event_choice choice = choice_parse(arena, text);
    struct matches matches = {0};
    struct match match;
    if (!could_be_name(choice.name))
        return matches;
    for (size_t i = 0; i < tables->count; i++)
        if (find_fixed(arena, &tables->items[i], choice, &match) ||
            find_event(arena, &tables->items[i], choice, &match))
            *ARENA_PUSH(arena, matches.items, matches.count) = match;
    if (matches.count > 0)
        return matches;
    for (size_t i = 0; i < tables->count; i++)
        if (find_joined(arena, &tables->items[i], &choice, false, &match))
            *ARENA_PUSH(arena, matches.items, matches.count) = match;
    return matches;
}

bool match_find_prefix(struct arena *arena, const struct tables *tables, const char *text,
                       struct match *match)
{
    struct event_choice choice = choice_parse(arena, text);
    for (size_t i = 0; could_be_name(choice.name) && i < tables->count; i++)
        if (find_joined(arena, &tables->items[i], &choice, true, match))
            return true;
    return false;
}

static bool names_a_mask(const struct event_info *info, const struct event_choice *choice)
{
    for (size_t i = 0; i < choice->attribute_count; i++)
        if (has_name(info->masks, info->mask_count, choice->attributes[i]))
            return true;
    return false;
}

static bool offer(struct arena *arena, const char *typed, const struct unit_mask *masks,
                  size_t count, struct error *error)
{
    const char **names = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++)
        names[i] = masks[i].name;
    remedy_choose(arena, error, typed, names, count);
    return false;
}

/* Gives false, and says why, if the event has no such mask or modifier. */
static bool check_attribute(struct arena *arena, const struct event_info *info,
                            const char *attribute, struct error *error)
{
    const char *key = arena_strndup(arena, attribute, strcspn(attribute, "="));
    if (has_name(info->masks, info->mask_count, key) ||
        has_name(info->modifiers, info->modifier_count, key))
        return true;
    if (text_same(key, "g") || text_same(key, "mg") || text_same(key, "mh"))
        return modifiers_refuse(attribute, error);
    if (strchr(attribute, '=')) {
        error_set(error, "%s has no modifier '%s'", info->name, key);
        return offer(arena, key, info->modifiers, info->modifier_count, error);
    }
    if (info->mask_count == 0)
        return error_set(error, "%s has no unit masks, and no modifier '%s'", info->name, key);
    error_set(error, "%s has no unit mask '%s'", info->name, key);
    return offer(arena, key, info->masks, info->mask_count, error);
}

static bool check_attributes(struct arena *arena, const struct event_info *info,
                             const struct event_choice *choice, struct error *error)
{
    for (size_t i = 0; i < choice->attribute_count; i++)
        if (!check_attribute(arena, info, choice->attributes[i], error))
            return false;
    return true;
}

/* Replaces the reader's cause with a better one, where there is one. */
static bool explain(struct arena *arena, const struct event_info *info,
                    const struct event_choice *choice, struct error *error)
{
    if (!check_attributes(arena, info, choice, error))
        return false;
    if (choice->attribute_count == 0 && info->mask_count > 0)
        error_set(error, "%s needs a unit mask", info->name);
    return offer(arena, "", info->masks, info->mask_count, error);
}

static bool encode_choice(struct arena *arena, const struct entry *entry,
                          const struct event_choice *choice, unsigned levels,
                          struct encoded *encoded, struct error *error)
{
    const struct table *table = entry->table;
    *encoded = (struct encoded){.notes = {.arena = arena}};
    encoded->spelling =
        table->reader->encode(arena, entry, choice, levels, &encoded->encoding, error);
    if (encoded->spelling)
        libpfm_correct(table->name, encoded->spelling, &encoded->encoding.config,
                       &encoded->encoding.config1);
    if (encoded->spelling && table->model->correct)
        table->model->correct(choice, &encoded->encoding.config, &encoded->notes);
    return encoded->spelling;
}

static bool respell(struct arena *arena, const struct match *match, struct event_choice *choice,
                    struct error *error)
{
    const struct cpu_model *model = match->entry.table->model;
    if (match->choice.attribute_count > MAX_ATTRIBUTES)
        return error_set(error, "more than %d unit masks and modifiers", MAX_ATTRIBUTES);
    *choice = choice_copy(arena, &match->choice, NULL);
    return !model->respell || model->respell(arena, choice, error);
}

bool match_check(struct arena *arena, const struct match *match, struct error *error)
{
    struct event_choice choice = {0};
    struct event_info info = with_masks(arena, match->entry);
    return respell(arena, match, &choice, error) && check_attributes(arena, &info, &choice, error);
}

bool match_encode(struct arena *arena, const struct match *match, unsigned levels,
                  struct encoded *encoded, struct error *error)
{
    struct event_choice choice = {0};
    if (!respell(arena, match, &choice, error))
        return false;
    if (encode_choice(arena, &match->entry, &choice, levels, encoded, error))
        return true;
    struct event_info info = with_masks(arena, match->entry);
    if (info.mask_count == 1 && !names_a_mask(&info, &choice)) {
        choice = choice_copy(arena, &choice, info.masks[0].name);
        if (encode_choice(arena, &match->entry, &choice, levels, encoded, error))
            return true;
    }
    return explain(arena, &info, &choice, error);
}

const char *matches_owners(struct arena *arena, const struct matches *matches)
{
    struct notes owners = {.arena = arena};
    for (size_t i = 0; i < matches->count; i++)
        notes_add(&owners, "%s", table_owner(matches->items[i].entry.table));
    return text_join(arena, owners.items, owners.count, ", ");
}
