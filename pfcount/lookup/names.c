#include "pfcount/lookup/names.h"

#include <string.h>

#include "base/text.h"
#include "libevents/table.h"
#include "pfcount/lookup/host.h"
#include "pfcount/lookup/search.h"

static struct search list_all(struct arena *arena, const struct job *job, const char *shelf)
{
    struct search search = search_make(arena, job, (struct event_spec){.name = shelf},
                                       ARENA_NEW(arena, struct error, 1));
    search_list(&search);
    return search;
}

struct strings names_of_events(struct arena *arena, const struct job *job, const char *begun)
{
    const char *colons = strstr(begun, "::");
    const char *shelf = arena_strndup(arena, begun, colons ? (size_t)(colons - begun) + 2 : 0);
    const char *last_colon = strrchr(begun + strlen(shelf), ':');
    struct search search = list_all(arena, job, shelf);
    struct strings names = {0};
    for (size_t i = 0; i < search.matches.count; i++) {
        struct entry entry = search.matches.items[i].entry;
        strings_printf(arena, &names, "%s%s", shelf, entry.info.name);
        if (!last_colon || !entry.table ||
            !text_begins(begun, arena_printf(arena, "%s%s:", shelf, entry.info.name)))
            continue;
        table_describe(arena, &entry, true);
        for (size_t j = 0; j < entry.info.mask_count; j++)
            strings_printf(arena, &names, "%.*s:%s", (int)(last_colon - begun), begun,
                           entry.info.masks[j].name);
    }
    return names;
}

struct strings names_of_metrics(struct arena *arena, const struct job *job)
{
    struct metrics metrics = list_all(arena, job, "").metrics;
    struct strings names = {0};
    for (size_t i = 0; i < metrics.count; i++) {
        struct strings groups =
            strings_split(arena, metrics.items[i].group ? metrics.items[i].group : "", ";");
        strings_add(arena, &names, metrics.items[i].name);
        for (size_t j = 0; j < groups.count; j++)
            strings_add(arena, &names, groups.items[j]);
    }
    return names;
}

struct strings names_of_models(struct arena *arena)
{
    struct model_names all = lookup_model_names(arena);
    const struct strings lists[] = {all.models, all.libpfm_pmus, all.vendor_tables};
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i].count; j++)
            strings_add(arena, &names, lists[i].items[j]);
    return names;
}
