#include "libevents/table.h"

#include "base/text.h"
#include "libevents/host_model.h"
#include "libevents/libpfm.h"
#include "libevents/own_table.h"
#include "libevents/vendor/chip.h"
#include "libevents/vendor/index.h"

static void add(struct arena *arena, struct tables *tables, struct table table)
{
    *ARENA_PUSH(arena, tables->items, tables->count) = table;
}

const struct table *tables_core(const struct tables *tables)
{
    for (size_t i = 0; i < tables->count; i++)
        if (tables->items[i].kind == TABLE_CORE)
            return &tables->items[i];
    return NULL;
}

static bool add_libpfm_named(struct arena *arena, struct tables *tables, const char *name)
{
    const struct tables *all = libpfm_tables();
    for (size_t i = 0; i < all->count; i++) {
        const struct table *table = &all->items[i];
        if (text_same(table->name, name)) {
            add(arena, tables, *table);
            return true;
        }
        for (size_t box = 0; box < table->pmu_count; box++) {
            if (text_same(table->pmus[box].name, name)) {
                add(arena, tables, libpfm_one_box(table, box));
                return true;
            }
        }
    }
    return false;
}

static void add_model(struct arena *arena, struct tables *tables, const struct cpu_model *model)
{
    bool has_core = model->libpfm_core && add_libpfm_named(arena, tables, model->libpfm_core);
    if (!has_core && model->events)
        add(arena, tables, own_table(model));
    if (!model->libpfm_uncore)
        return;
    const struct tables *all = libpfm_tables();
    for (size_t i = 0; i < all->count; i++)
        if (text_begins(all->items[i].name, model->libpfm_uncore))
            add(arena, tables, all->items[i]);
}

static struct tables tables_of_host(struct arena *arena)
{
    struct tables tables = {0};
    add_model(arena, &tables, host_model());
    const struct tables *all = libpfm_tables();
    for (int fallbacks = 0; fallbacks <= 1; fallbacks++) {
        for (size_t i = 0; i < all->count; i++) {
            const struct table *table = &all->items[i];
            if (table->model == &generic_model && libpfm_is_fallback(table) == fallbacks &&
                table_is_hosts(table))
                add(arena, &tables, *table);
        }
    }
    return tables;
}

struct tables tables_of(struct arena *arena, const struct cpu_model *model)
{
    if (!model)
        return tables_of_host(arena);
    struct tables tables = {0};
    add_model(arena, &tables, model);
    return tables;
}

static void explain_unknown(struct arena *arena, const char *name, struct error *error)
{
    struct nearest nearest = {.typed = name};
    struct tables all = tables_all(arena);
    for (size_t i = 0; i < all.count; i++) {
        nearest_offer(&nearest, table_owner(&all.items[i]));
        nearest_offer(&nearest, all.items[i].name);
    }
    struct strings vendors = vendor_table_names(arena);
    for (size_t i = 0; i < vendors.count; i++)
        nearest_offer(&nearest, vendors.items[i]);
    error_set(error, "unknown CPU model or PMU '%s'", name);
    if (nearest.best[0])
        error_remedy(error, "did you mean %s? pfcount -I lists them all", nearest.best);
    else
        error_remedy(error, "pfcount -I lists them all%s",
                     vendors.count ? "" : "; for more, " IMPORT_REMEDY);
}

struct tables tables_named(struct arena *arena, const char *name, struct error *error)
{
    struct tables tables = {0};
    const struct cpu_model *model = cpu_model_named(name);
    if (model)
        add_model(arena, &tables, model);
    else
        add_libpfm_named(arena, &tables, name);
    if (tables.count == 0 && model)
        error_set(error,
                  "libpfm4 has the tables of %s only in its builds for that CPU's architecture",
                  model->name);
    else if (tables.count == 0)
        explain_unknown(arena, name, error);
    return tables;
}

struct tables tables_all(struct arena *arena)
{
    struct tables tables = {0};
    for (const struct cpu_model *const *model = cpu_models; *model; model++)
        add_model(arena, &tables, *model);
    const struct tables *all = libpfm_tables();
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].model == &generic_model && all->items[i].kind != TABLE_KERNEL)
            add(arena, &tables, all->items[i]);
    return tables;
}

const struct cpu_model *model_named(struct arena *arena, const char *name, struct error *error)
{
    const struct cpu_model *known = cpu_model_named(name);
    if (known && known->events)
        return known;
    struct tables tables = tables_named(arena, name, error);
    if (tables.count == 0) {
        const struct cpu_model *vendors = known ? NULL : chip_model(arena, name);
        return index_is_sound(error) ? vendors : NULL;
    }
    if (known)
        return known;
    struct cpu_model *model = ARENA_NEW(arena, struct cpu_model, 1);
    model->name = model->libpfm_core = tables.items[0].name;
    model->description = tables.items[0].description;
    model->libpfm_uncore = libpfm_uncore_prefix(arena, model->name);
    /* The one family that libpfm4 and the vendors' tables call by the same names. */
    if (text_begins(model->name, "power"))
        model->vendor_table = model->name;
    return model;
}

bool table_is_hosts(const struct table *table)
{
    if (table->kind == TABLE_KERNEL)
        return true;
    if (table->model == &generic_model)
        return libpfm_is_present(table);
    return table->model->is_host && table->model == host_model();
}

const char *table_owner(const struct table *table)
{
    return table->model == &generic_model ? table->name : table->model->name;
}

void table_describe(struct arena *arena, struct entry *entry, bool with_masks)
{
    const struct table *table = entry->table;
    if (with_masks)
        table->reader->load_masks(arena, entry);
    if (table->model->describe)
        table->model->describe(&entry->info);
}
