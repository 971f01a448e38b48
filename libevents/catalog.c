#include "libevents/catalog.h"

#include <string.h>

#include "libevents/generic.h"
#include "libevents/libpfm.h"
#include "libevents/sysfs.h"
#include "libevents/tracefs.h"
#include "libevents/vendor/provider.h"

bool shelf_open(struct arena *arena, const struct cpu_model *model, const char *name,
                struct shelf *shelf, struct error *error)
{
    const char *colons = strstr(name, "::");
    if (!colons) {
        *shelf =
            (struct shelf){name, model ? model->name : NULL, tables_of(arena, model), model, true};
        return true;
    }
    const char *pmu = arena_strndup(arena, name, (size_t)(colons - name));
    *shelf = (struct shelf){colons + 2, pmu, tables_named(arena, pmu, error), model, false};
    if (shelf->tables.count > 0)
        return true;
    shelf->model = chip_model(arena, pmu);
    shelf->has_vendors = true;
    return shelf->model != NULL;
}

/* A fallback repeats names that are listed already. Only ix86arch is ever a host's sole table. */
static bool is_repeat(const struct shelf *shelf, const struct table *table)
{
    return !shelf->pmu && libpfm_is_fallback(table) && table != tables_core(&shelf->tables);
}

struct entries catalog_list(struct arena *arena, const struct shelf *shelf)
{
    struct entries entries = {0};
    if (!shelf->pmu)
        generic_list(arena, &entries);
    if (shelf->has_vendors && chip_of(shelf->model))
        vendor_list(arena, chip_of(shelf->model), &entries);
    for (size_t i = 0; i < shelf->tables.count; i++) {
        const struct table *table = &shelf->tables.items[i];
        if (!is_repeat(shelf, table))
            table->reader->list(arena, table, &entries);
    }
    if (!shelf->pmu) {
        sysfs_list(arena, &entries);
        tracefs_list(arena, &entries);
    }
    return entries;
}

static void offer_entry(struct nearest *nearest, const struct entry *entry)
{
    const char *name = entry->info.name;
    const char *prefix = entry->table ? entry->table->model->libpfm_event_prefix : NULL;
    nearest_offer(nearest, name);
    if (prefix && text_begins(name, prefix))
        nearest_offer(nearest, name + strlen(prefix));
}

const char *catalog_nearest(struct arena *arena, const struct shelf *shelf)
{
    struct nearest whole = {.typed = shelf->name};
    struct nearest head = {.typed = arena_strndup(arena, shelf->name, strcspn(shelf->name, ":."))};
    struct entries entries = catalog_list(arena, shelf);
    if (shelf->pmu)
        generic_list(arena, &entries);
    for (size_t i = 0; i < entries.count; i++)
        offer_entry(strpbrk(entries.items[i].info.name, ":.") ? &whole : &head, &entries.items[i]);
    generic_offer_aliases(&head);
    if (whole.best[0] && (!head.best[0] || whole.distance <= head.distance))
        return arena_strdup(arena, whole.best);
    if (!head.best[0])
        return NULL;
    return arena_printf(arena, "%s%s", head.best, shelf->name + strlen(head.typed));
}
