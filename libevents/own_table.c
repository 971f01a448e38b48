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

/* The masks named, in the table's order. Gives false if anything else is named too. */
static bool choose_masks(struct arena *arena, const struct model_event *row,
                         const struct event_choice *choice, struct event_info *chosen)
{
    size_t known = 0;
    for (const struct unit_mask *mask = row->masks; mask && mask->name; mask++) {
        size_t before = known;
        for (size_t i = 0; i < choice->attribute_count; i++)
            known += text_same(mask->name, choice->attributes[i]);
        if (known > before)
            *ARENA_PUSH(arena, chosen->masks, chosen->mask_count) = *mask;
    }
    return known == choice->attribute_count && (known > 0 || !row->masks);
}

static const char *own_encode(struct arena *arena, const struct entry *entry,
                              const struct event_choice *choice, unsigned levels,
                              struct encoding *encoding, struct error *error)
{
    const struct cpu_model *model = entry->table->model;
    const struct model_event *row = row_of(entry);
    struct event_info chosen = {0};
    if (!choose_masks(arena, row, choice, &chosen) || (chosen.mask_count > 1 && !model->combine)) {
        error_set(error, "its unit masks are alternatives, which cannot be combined");
        return NULL;
    }
    const char *spelling = row->name;
    uint64_t masks = 0;
    for (size_t i = 0; i < chosen.mask_count; i++) {
        spelling = arena_printf(arena, "%s:%s", spelling, chosen.masks[i].name);
        masks |= model->combine ? UINT64_C(1) << chosen.masks[i].code : chosen.masks[i].code;
    }
    *encoding = (struct encoding){.type = PERF_TYPE_RAW};
    encoding->config = model->combine
                           ? model->combine(row, masks, levels & LEVEL_USER, levels & LEVEL_KERNEL)
                           : row->code << model->code_shift | masks << model->mask_shift;
    return spelling;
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
