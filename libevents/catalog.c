#include "libevents/catalog.h"

#include <string.h>

#include "libevents/generic.h"
#include "libevents/libpfm.h"
#include "libevents/sysfs.h"
#include "libevents/tracefs.h"

bool scope_open(struct arena *arena, const struct cpu_model *model, const char *name,
                struct scope *scope, struct error *error)
{
    const char *colons = strstr(name, "::");
    if (!colons) {
        *scope = (struct scope){name, model ? model->name : NULL, tables_of(arena, model)};
        return true;
    }
    const char *pmu = arena_strndup(arena, name, (size_t)(colons - name));
    *scope = (struct scope){colons + 2, pmu, tables_named(arena, pmu, error)};
    return scope->tables.count > 0;
}

/* A fallback repeats names that are listed already. Only ix86arch is ever a host's sole table. */
static bool is_repeat(const struct scope *scope, const struct table *table)
{
    return !scope->pmu && libpfm_is_fallback(table) && table != tables_core(&scope->tables);
}

struct entries catalog_list(struct arena *arena, const struct scope *scope)
{
    struct entries entries = {0};
    if (!scope->pmu)
        generic_list(arena, &entries);
    for (size_t i = 0; i < scope->tables.count; i++) {
        const struct table *table = &scope->tables.items[i];
        if (!is_repeat(scope, table))
            table->reader->list(arena, table, &entries);
    }
    if (!scope->pmu) {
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

const char *catalog_nearest(struct arena *arena, const struct scope *scope)
{
    struct nearest whole = {.typed = scope->name};
    struct nearest head = {.typed = arena_strndup(arena, scope->name, strcspn(scope->name, ":."))};
    struct entries entries = catalog_list(arena, scope);
    if (scope->pmu)
        generic_list(arena, &entries);
    for (size_t i = 0; i < entries.count; i++)
        offer_entry(strchr(entries.items[i].info.name, ':') ? &whole : &head, &entries.items[i]);
    generic_offer_aliases(&head);
    if (whole.best[0] && (!head.best[0] || whole.distance <= head.distance))
        return arena_strdup(arena, whole.best);
    if (!head.best[0])
        return NULL;
    return arena_printf(arena, "%s%s", head.best, scope->name + strlen(head.typed));
}
