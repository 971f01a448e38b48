#include "libevents/tabled.h"

#include <linux/perf_event.h>
#include <string.h>

#include "libevents/devices.h"
#include "libevents/libpfm.h"
#include "libevents/vendor/chip.h"

enum {
    UNCORE_FIXED_CODE = 0xff
};

static uint64_t first_counters(unsigned count)
{
    return COUNTER(count) - 1;
}

/* Intel's fixed counters, numbered here after the others. */
static uint64_t fixed_counter(const struct table *core, const struct encoding *encoding)
{
    static const uint64_t codes[][2] = {
        {0xc0, PERF_COUNT_HW_INSTRUCTIONS},
        {0x3c, PERF_COUNT_HW_CPU_CYCLES},
        {0x300, PERF_COUNT_HW_REF_CPU_CYCLES},
    };
    for (size_t i = 0; core->fixed_counters >= COUNT_OF(codes) && i < COUNT_OF(codes); i++)
        if (encoding->type != PERF_TYPE_HW_CACHE &&
            encoding->config == codes[i][encoding->type == PERF_TYPE_HARDWARE])
            return COUNTER(core->counters + i);
    return 0;
}

static void limit_core(const struct table *core, struct event *event)
{
    const struct cpu_model *model = core->model;
    const struct encoding *encoding = &event->encodings[0];
    event->limits.pool = core->name;
    event->limits.counters = model->counters
                                 ? model->counters
                                 : first_counters(core->counters) | fixed_counter(core, encoding);
    if (model->constrain && encoding->type == PERF_TYPE_RAW)
        model->constrain(NULL, encoding->config, encoding->config1, &event->limits);
}

void tabled_set_foreign(const struct table *core, struct event *event)
{
    event->foreign_model = table_owner(core);
    limit_core(core, event);
}

/* On x86 libpfm4's names tell the kind of core. On Arm it has looked at the first CPU. */
static const char *kind_of_core(struct arena *arena, const struct table *core)
{
    const struct strings *devices = devices_hybrid();
    const char *wanted = strstr(core->name, "_grt") ? "cpu_atom" : "cpu_core";
    const char *choice = devices->items[0];
    for (size_t i = 0; i < devices->count; i++) {
        if (text_same(devices->items[i], wanted))
            return devices->items[i];
        if (device_cpus(arena, devices->items[i]).cpus[0] < device_cpus(arena, choice).cpus[0])
            choice = devices->items[i];
    }
    return choice;
}

static enum resolution place_on_hybrid(const struct query *query, const struct table *core,
                                       struct event *event)
{
    const struct encoding *encoding = &event->encodings[0];
    bool is_architected =
        text_same(core->name, "ix86arch") ||
        (text_begins(core->name, "arm_") && arm_code_is_architected(encoding->config));
    const char *own = kind_of_core(query->arena, core);
    if (!devices_spread(query->arena,
                        is_architected ? devices_hybrid() : &(struct strings){&own, 1}, event,
                        query->error))
        return RESOLVE_UNSUPPORTED;
    event_note_cores(event);
    return RESOLVED;
}

static enum resolution place_on_core(const struct query *query, const struct entry *entry,
                                     struct event *event)
{
    const struct table *core = entry->table;
    if (!table_is_hosts(core))
        tabled_set_foreign(core, event);
    else if (core->model->counters)
        limit_core(core, event);
    else if (devices_hybrid()->count > 0)
        return place_on_hybrid(query, core, event);
    if (entry->info.counters)
        event->limits.counters &= entry->info.counters;
    return RESOLVED;
}

/* A few events, such as a fixed clock, are on the first box alone. */
static bool is_on_all_boxes(struct arena *arena, const struct entry *entry)
{
    if (entry->table->pmu_count == 1)
        return !entry->table->is_one_box;
    struct table second = libpfm_one_box(entry->table, 1);
    struct entry unused;
    return second.reader->find(arena, &second, entry->info.name, &unused);
}

static void imagine_boxes(struct arena *arena, const struct table *table, size_t count,
                          struct event *event)
{
    struct encoding pattern = event->encodings[0];
    event->foreign_model = table_owner(table);
    event->encodings = ARENA_NEW(arena, struct encoding, count);
    event->encoding_count = count;
    for (size_t i = 0; i < count; i++) {
        event->encodings[i] = pattern;
        event->encodings[i].device = libpfm_device(arena, table->pmus[i].name);
    }
}

static bool find_boxes(const struct query *query, const struct table *table, bool all,
                       struct event *event)
{
    const char *device = libpfm_device(query->arena, table->pmus->name);
    if (all)
        device = device_family(query->arena, device);
    struct strings boxes = devices_named(query->arena, device);
    if (boxes.count > 0)
        return devices_spread(query->arena, &boxes, event, query->error);
    query_lacks_boxes(query, device);
    return false;
}

static uint64_t box_counters(const struct table *table, uint64_t config)
{
    bool is_fixed = table->fixed_counters > 0 && config == UNCORE_FIXED_CODE;
    return is_fixed ? COUNTER(table->counters) : first_counters(table->counters);
}

static enum resolution place_on_boxes(const struct query *query, const struct entry *entry,
                                      struct event *event)
{
    const struct table *table = entry->table;
    bool all = is_on_all_boxes(query->arena, entry);
    if (!table_is_hosts(table))
        imagine_boxes(query->arena, table, all ? table->pmu_count : 1, event);
    else if (!find_boxes(query, table, all, event))
        return RESOLVE_UNSUPPORTED;
    if (event->foreign_model || table->model != &generic_model)
        event->limits.counters = box_counters(table, event->encodings[0].config);
    device_limit_boxes(query->arena, table->model, event);
    /* Linux gives all energy in this unit, whatever the CPU's own is. */
    if (text_same(event->encodings->device, "power")) {
        event->unit = "Joules";
        event->scale = 0x1p-32;
    }
    return query_set_unfiltered(query, event);
}

static void add_notes(const struct notes *notes, const char *subject, struct event *event)
{
    for (size_t i = 0; i < notes->count; i++)
        notes_add(&event->notes, "%s: %s", subject, notes->items[i]);
}

static enum resolution add_match(const struct query *query, const struct match *match)
{
    struct arena *arena = query->arena;
    struct encoded encoded;
    if (!match_encode(arena, match, query_levels(query), &encoded, query->error))
        return RESOLVE_INVALID;
    struct entry entry = match->entry;
    const struct table *table = entry.table;
    struct generic_event generic;
    if (table->kind == TABLE_KERNEL &&
        generic_by_config(encoded.encoding.type, encoded.encoding.config, &generic))
        return generic_resolve(query, &generic);
    bool is_uncore = table->kind == TABLE_UNCORE;
    struct event *event =
        query_add(query, is_uncore ? EVENT_UNCORE : EVENT_CORE,
                  arena_printf(arena, "%s::%s", table->name, encoded.spelling), encoded.encoding);
    table_describe(arena, &entry, false);
    add_notes(&entry.info.notes, entry.info.name, event);
    add_notes(&encoded.notes, event->name, event);
    if (table->model->note)
        notes_add(&event->notes, "%s", table->model->note);
    return is_uncore ? place_on_boxes(query, &entry, event) : place_on_core(query, &entry, event);
}

/* A core's table comes first and wins, but of two kinds of box neither is the obvious one. */
enum resolution tabled_resolve(const struct query *query, const struct matches *matches)
{
    const struct match *first = &matches->items[0];
    if (first->entry.table->kind != TABLE_UNCORE || matches->count == 1)
        return add_match(query, first);
    struct strings spellings = {0};
    for (size_t i = 0; i < matches->count; i++) {
        const struct event_info *info = &matches->items[i].entry.info;
        strings_printf(query->arena, &spellings, "%s::%s", info->pmu, info->name);
    }
    return query_is_ambiguous(query, spellings);
}

const struct table *tabled_foreign_core(struct arena *arena, const struct cpu_model *model)
{
    if (!model)
        return NULL;
    struct tables tables = tables_of(arena, model);
    const struct table *core = tables_core(&tables);
    return core && !table_is_hosts(core) ? core : NULL;
}

const char *model_foreign_name(struct arena *arena, const struct cpu_model *model)
{
    const struct table *core = tabled_foreign_core(arena, model);
    const struct chip *paper = core ? NULL : chip_on_paper(model);
    return core ? table_owner(core) : paper ? paper->foreign : NULL;
}

struct matches tabled_meaning(struct arena *arena, const struct table *core, const char *generic)
{
    const char *meaning = cpu_model_meaning(core->model, generic);
    struct tables tables = {0};
    *ARENA_PUSH(arena, tables.items, tables.count) = *core;
    return meaning ? matches_find(arena, &tables, meaning) : (struct matches){0};
}

enum resolution tabled_resolve_generic(const struct query *query, const struct table *core,
                                       const struct generic_event *generic)
{
    struct matches matches = tabled_meaning(query->arena, core, generic->name);
    if (matches.count > 0)
        return add_match(query, matches.items);
    /* Without a driver, no kernel knows better than the model. */
    if (!core->model->libpfm_core && core->model->events) {
        error_set(query->error, "%s has no such event", core->name);
        error_remedy(query->error, "pfcount --pmu %s -l lists those that it has", core->name);
        return RESOLVE_UNSUPPORTED;
    }
    struct encoding encoding = {.type = generic->type, .config = generic->config};
    tabled_set_foreign(core, query_add(query, EVENT_CORE, generic->name, encoding));
    return RESOLVED;
}
