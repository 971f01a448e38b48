#include "libevents/own_table.h"

#include <linux/perf_event.h>

#include "base/text.h"

static const struct model_event *row_of(const struct entry *entry)
{
    return &entry->table->model->events[entry->index];
}

static struct entry entry_at(struct arena *arena, const struct table *table, int index)
{
    const struct model_event *row = &table->model->events[index];
    struct event_info info = {
        .name = row->name,
        .pmu = table->name,
        .description = row->description,
        .has_code = true,
        .code = row->code,
        .counters = row->counters ? row->counters : table->model->counters,
        .notes = {.arena = arena},
    };
    if (row->note)
        notes_add(&info.notes, "%s", row->note);
    return (struct entry){info, table, index};
}

static bool own_find(struct arena *arena, const struct table *table, const char *name,
                     struct entry *entry)
{
    for (int i = 0; table->model->events[i].name; i++) {
        if (text_same(table->model->events[i].name, name)) {
            *entry = entry_at(arena, table, i);
            return true;
        }
    }
    return false;
}

static void own_list(struct arena *arena, const struct table *table, struct entries *entries)
{
    for (int i = 0; table->model->events[i].name; i++)
        *ARENA_PUSH(arena, entries->items, entries->count) = entry_at(arena, table, i);
}

static void own_load_masks(struct arena *arena, struct entry *entry)
{
    for (const struct unit_mask *mask = row_of(entry)->masks; mask && mask->name; mask++)
        *ARENA_PUSH(arena, entry->info.masks, entry->info.mask_count) = *mask;
}

static const char *own_encode(struct arena *arena, const struct entry *entry,
                              const struct event_choice *choice, unsigned levels,
                              struct encoding *encoding, struct error *error)
{
    (void)levels;
    const struct cpu_model *model = entry->table->model;
    const struct model_event *row = row_of(entry);
    *encoding = (struct encoding){.type = PERF_TYPE_RAW, .config = row->code << model->code_shift};
    if (!row->masks && choice->attribute_count == 0)
        return row->name;
    for (const struct unit_mask *mask = row->masks; mask && mask->name; mask++) {
        if (choice->attribute_count == 1 && text_same(mask->name, choice->attributes[0])) {
            encoding->config |= mask->code << model->mask_shift;
            return arena_printf(arena, "%s:%s", row->name, mask->name);
        }
    }
    error_set(error, "its unit masks are alternatives, which cannot be combined");
    return NULL;
}

struct table own_table(const struct cpu_model *model)
{
    static const struct table_reader reader = {own_find, own_list, own_load_masks, own_encode};
    return (struct table){
        .name = model->name,
        .description = model->description,
        .kind = TABLE_CORE,
        .reader = &reader,
        .model = model,
        .counters = (unsigned)__builtin_popcountll(model->counters),
    };
}
